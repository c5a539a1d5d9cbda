// A client starts this anew for every chat, so it loads neither the settings, nor Nest, nor an MCP SDK.
import { GatewayError } from '../common/gateway-error.js';
import { linesOf } from './lines.js';
import { RemoteGateway } from './remote-gateway.js';
import { StdioBridge } from './stdio-bridge.js';

/** Well above what the gateway takes, since its refusal can name the request and the bridge's cannot. */
const MAX_LINE_BYTES = 10 * 2 ** 20;

async function tokenOf({ GATEWAY_TOKEN, GATEWAY_TOKEN_FILE }: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (GATEWAY_TOKEN || !GATEWAY_TOKEN_FILE) return GATEWAY_TOKEN?.trim();
  const { readTextFile } = await import('../common/text-file.js');
  try {
    return readTextFile(GATEWAY_TOKEN_FILE).trim();
  } catch (cause) {
    throw new GatewayError('invalid_input', `GATEWAY_TOKEN_FILE cannot be read: ${(cause as Error).message}`, {
      cause,
    });
  }
}

export async function stdio(url: string): Promise<void> {
  const gateway = RemoteGateway.at(url, await tokenOf(process.env), 'The argument');
  const bridge = new StdioBridge(gateway, (message) => process.stdout.write(`${JSON.stringify(message)}\n`));
  // The client has gone, and exiting closes the connections, which cancels its calls.
  process.stdout.on('error', () => process.exit(0));
  for await (const line of linesOf(process.stdin, MAX_LINE_BYTES)) {
    if (line === undefined) bridge.reject(`The line is longer than ${MAX_LINE_BYTES} bytes.`);
    else bridge.take(line);
  }
  await bridge.end();
}
