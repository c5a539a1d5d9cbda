// The server fills the page from this, and the page again as a token is typed. docs/clients.md is tested against it.

export interface Connection {
  url: string;
  token?: string;
  /** The client signs its user in with OAuth. */
  oauth?: boolean;
}

export interface ClientSetup {
  name: string;
  /** Where the snippet goes. */
  where: string;
  snippet: string;
  /** Opens the client and offers to install the gateway. */
  link?: string;
  /** How to start an OAuth sign-in. */
  signIn?: string;
}

const NAME = 'websearch';

/** Lists and maps that hold only a value or two stay on one line. */
const json = (value: object) =>
  JSON.stringify(value, null, 2)
    .replace(/\{\s+("(?:Authorization|GATEWAY_TOKEN)": .*)\s+\}/g, '{ $1 }')
    .replace(/\[\n\s+([\s\S]*?)\n\s+\]/g, (_, items: string) => `[${items.replace(/\n\s+/g, ' ')}]`);

const packed = (value: object) =>
  encodeURIComponent(btoa(String.fromCharCode(...new TextEncoder().encode(JSON.stringify(value)))));

const singleQuoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const shellWord = (text: string) => (/^[\w:/.%@+=-]+$/.test(text) ? text : singleQuoted(text));

/** Double quotes are the only kind that Windows' own shell knows, so they are used wherever they are safe. */
const quoted = (text: string) => (/["$`\\!]/.test(text) ? singleQuoted(text) : `"${text}"`);

export function claudeCodeCommand({ url, token }: Connection): string {
  const header = token ? ` --header ${quoted(`Authorization: Bearer ${token}`)}` : '';
  return `claude mcp add --transport http --scope user ${NAME} ${shellWord(url)}${header}`;
}

export function clientSetups({ url, token, oauth }: Connection): ClientSetup[] {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const remote = { url, headers };
  // Without the flag, mcp-remote refuses plain http to any other machine.
  const plain = url.startsWith('http:') ? ['--allow-http'] : [];
  const bridge =
    oauth && !token
      ? { command: 'npx', args: ['-y', 'mcp-remote', url, ...plain] }
      : { command: 'websearch-gateway', args: ['stdio', url], env: token ? { GATEWAY_TOKEN: token } : undefined };
  return [
    {
      name: 'Claude Code',
      where: 'Run this in a terminal.',
      snippet: claudeCodeCommand({ url, token }),
      signIn: 'Then type /mcp in Claude Code to sign in.',
    },
    {
      name: 'OpenCode',
      where: 'Add this to ~/.config/opencode/opencode.json.',
      snippet: json({ mcp: { [NAME]: { type: 'remote', url, oauth: token ? false : undefined, headers } } }),
      signIn: `Then run: opencode mcp auth ${NAME}`,
    },
    {
      name: 'Chatbox',
      where: 'Copy this, then under Settings, MCP, add a server by importing JSON from the clipboard.',
      snippet: json({ mcpServers: { [NAME]: remote } }),
      link: `chatbox://mcp/install?server=${packed({ name: NAME, ...remote })}`,
      signIn: 'If it offers no sign-in, ask the operator for a token.',
    },
    {
      name: 'Cursor',
      where: 'Add this to ~/.cursor/mcp.json.',
      snippet: json({ mcpServers: { [NAME]: remote } }),
      link: `cursor://anysphere.cursor-deeplink/mcp/install?name=${NAME}&config=${packed(remote)}`,
    },
    {
      name: 'Cline',
      where: 'Under MCP Servers, Configure, add this to cline_mcp_settings.json.',
      snippet: json({ mcpServers: { [NAME]: { type: 'streamableHttp', ...remote } } }),
    },
    {
      name: 'VS Code',
      where: 'Run “MCP: Open User Configuration” and add this.',
      snippet: json({ servers: { [NAME]: { type: 'http', ...remote } } }),
      link: `vscode:mcp/install?${encodeURIComponent(JSON.stringify({ name: NAME, type: 'http', ...remote }))}`,
    },
    {
      name: 'Claude Desktop',
      where: `Under Settings, Developer, Edit Config, add this, then quit and restart the app. It needs the ${bridge.command} command on your computer.`,
      snippet: json({ mcpServers: { [NAME]: bridge } }),
    },
  ];
}
