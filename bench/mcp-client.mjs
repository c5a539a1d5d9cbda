// The least that MCP asks of a client. The SDK's own would cost more CPU than the servers under test.
import { createInterface } from 'node:readline';
import { Client } from 'undici';

const protocolVersion = '2025-11-25';
const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
let lastId = 0;

/** Shakes hands through `send`, and returns the function that calls a tool and gives its text. */
async function openSession(send) {
  const request = (method, params) => send({ jsonrpc: '2.0', id: ++lastId, method, params });
  await request('initialize', { protocolVersion, capabilities: {}, clientInfo: { name: 'bench', version: '1' } });
  await send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  return async (name, args) => textOf(await request('tools/call', { name, arguments: args }));
}

function textOf({ result, error }) {
  const text = result?.content.map((block) => block.text).join('\n');
  if (error || result.isError) throw new Error(error?.message ?? text);
  return text;
}

/** Plain requests to one origin, over kept-alive connections. Resolves with the headers and the body as text. */
export function requester(origin) {
  const idle = [];
  return (options) =>
    new Promise((resolve, reject) => {
      const client = idle.pop() ?? new Client(origin);
      const chunks = [];
      let headers;
      client.dispatch(options, {
        onRequestStart() {},
        onResponseStart(_controller, _status, received) {
          headers = received;
        },
        onResponseData: (_controller, chunk) => chunks.push(chunk),
        onResponseEnd() {
          idle.push(client);
          resolve({ headers, text: Buffer.concat(chunks).toString() });
        },
        onResponseError: (_controller, error) => reject(error),
      });
    });
}

export function overHttp(port) {
  const request = requester(`http://127.0.0.1:${port}`);
  const sent = { ...HEADERS };
  return openSession(async (message) => {
    const { headers, text } = await request({
      method: 'POST',
      path: '/mcp',
      headers: sent,
      body: JSON.stringify(message),
    });
    if (message.method === 'initialize') {
      Object.assign(sent, { 'mcp-session-id': headers['mcp-session-id'], 'mcp-protocol-version': protocolVersion });
    }
    if (!message.id) return undefined;
    const isStream = headers['content-type']?.includes('event-stream');
    return JSON.parse(isStream ? text.slice(text.lastIndexOf('\ndata: ') + 6) : text);
  });
}

/** The 2026 era has no handshake: each request says who sends it. */
export function overModernHttp(port) {
  const request = requester(`http://127.0.0.1:${port}`);
  const revision = '2026-07-28';
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  return async (name, args) => {
    const headers = { ...HEADERS, 'mcp-protocol-version': revision, 'mcp-method': 'tools/call', 'mcp-name': name };
    const message = { jsonrpc: '2.0', id: ++lastId, method: 'tools/call', params: { name, arguments: args, _meta } };
    const { text } = await request({ method: 'POST', path: '/mcp', headers, body: JSON.stringify(message) });
    return textOf(JSON.parse(text));
  };
}

export function overStdio({ stdin, stdout }) {
  const waiting = new Map();
  createInterface(stdout).on('line', (line) => {
    const message = JSON.parse(line);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  return openSession((message) => {
    stdin.write(`${JSON.stringify(message)}\n`);
    return message.id && new Promise((resolve) => waiting.set(message.id, resolve));
  });
}
