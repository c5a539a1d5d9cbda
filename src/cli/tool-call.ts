import { loadSettings, SettingsError } from '../common/config/settings.js';
import { type ErrorCode, GatewayError } from '../common/gateway-error.js';
import type { ToolResult } from '../modules/mcp/tools/tool.js';
import { RemoteGateway } from './remote-gateway.js';

/** Every other option is a tool argument: `--max-chars` is `max_chars`. */
export interface ToolOptions extends Record<string, unknown> {
  server?: string;
  json?: boolean;
}

/** Calls a tool on the running gateway, or in this process when there is none. A failure is thrown. */
export async function callTool(
  name: string,
  given: Record<string, unknown>,
  options: ToolOptions,
): Promise<ToolResult> {
  const { server, json, ...rest } = options;
  const args = { ...given };
  for (const [option, value] of Object.entries(rest)) args[option.replace(/[A-Z]/g, '_$&').toLowerCase()] = value;

  return resultOf(name, args, server).catch((error) => {
    if (json) {
      const code = error instanceof SettingsError ? 'invalid_input' : GatewayError.from(error).code;
      console.log(JSON.stringify({ error: { code, message: error.message } }));
    }
    throw error;
  });
}

async function resultOf(name: string, args: Record<string, unknown>, server?: string): Promise<ToolResult> {
  const settings = loadSettings();
  const remote = await RemoteGateway.find(settings, server);
  const result = remote
    ? await remote.call(name, args)
    : await (await import('./in-process.js')).callInProcess(settings, name, args);
  const [block] = result.content;
  if (!result.isError || block?.type !== 'text') return result;

  const [, code = 'internal', message = block.text] = /^(\w+): (.*)$/s.exec(block.text) ?? [];
  throw new GatewayError(code as ErrorCode, message);
}
