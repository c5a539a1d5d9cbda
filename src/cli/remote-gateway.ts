import type { Settings } from '../common/config/settings.js';
import { TOKEN_FORM, TOKEN_RULE } from '../common/config/token-form.js';
import { GatewayError } from '../common/gateway-error.js';
import { withScheme } from '../common/net/scheme.js';
import { PRODUCT } from '../common/product.js';
import type { ToolResult } from '../modules/mcp/tools/tool.js';

/** Above the gateway's own deadline for a call. */
export const PATIENCE_MS = 60_000;

interface Outgoing {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** A running gateway, as the commands see it. */
export class RemoteGateway {
  private constructor(
    readonly root: string,
    private readonly token?: string,
  ) {}

  /** `given` is what the user calls the address, for the message if it is none. */
  static at(server: string, token?: string, given = '--server'): RemoteGateway {
    const url = URL.parse(withScheme(server, 'http'));
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
      const form = 'such as https://search.corp.example/mcp. A token goes in GATEWAY_TOKEN';
      throw new GatewayError('invalid_input', `${given} must be the gateway’s URL, ${form}.`);
    }
    // Otherwise `fetch` refuses it with a message that quotes it.
    if (token && !TOKEN_FORM.test(token)) {
      throw new GatewayError('invalid_input', `GATEWAY_TOKEN ${TOKEN_RULE}.`);
    }
    return new RemoteGateway(url.origin + url.pathname.replace(/(\/mcp)?\/*$/, ''), token);
  }

  /** The gateway at `server`, else the one that these settings would start, if it is running. */
  static async find(settings: Settings, server?: string): Promise<RemoteGateway | undefined> {
    const [token] = settings.callers.tokens;
    if (server) return RemoteGateway.at(server, token);
    if (settings.server.PORT === 0) return undefined;
    // Asked first, so that no token goes to some other program that has the port.
    const root = settings.server.localOrigin();
    const live = await fetch(`${root}/health/live`, { signal: AbortSignal.timeout(2000) })
      .then((reply) => reply.json() as Promise<{ service?: string }>)
      .catch(() => undefined);
    return live?.service === PRODUCT.name ? new RemoteGateway(root, token) : undefined;
  }

  /** Follows no redirect, which would turn a POST into a GET of some sign-in page. */
  send(
    path: string,
    { headers, signal = AbortSignal.timeout(PATIENCE_MS), ...rest }: Outgoing = {},
  ): Promise<Response> {
    const authorization = this.token && path === '/mcp' ? { authorization: `Bearer ${this.token}` } : undefined;
    const init = { ...rest, signal, headers: { 'content-type': 'application/json', ...authorization, ...headers } };
    return fetch(this.root + path, { ...init, redirect: 'manual' }).catch((cause) => {
      const why = cause.cause?.code ?? cause.cause?.message ?? cause.message;
      const remedy = /CERT|SIGNATURE/.test(why)
        ? ' If your company issued its certificate, set NODE_EXTRA_CA_CERTS in the environment: .env is read too late for this.'
        : '';
      throw new GatewayError('unreachable', `No gateway answers at ${this.root} (${why}).${remedy}`, { cause });
    });
  }

  async request<T>(method: string, params: object = {}): Promise<T> {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const reply = await this.send('/mcp', { method: 'POST', body });
    const answer = (await reply.json().catch(() => null)) as { result?: T; error?: { message?: string } } | null;
    if (answer?.result) return answer.result;
    throw this.refusal(reply, answer?.error?.message);
  }

  call(name: string, args: Record<string, unknown>): Promise<ToolResult> {
    return this.request('tools/call', { name, arguments: args });
  }

  /** For a reply that holds no answer. `said` is the gateway's own explanation, if it gave one. */
  refusal({ status }: Response, said?: string): GatewayError {
    if (status === 401) {
      return new GatewayError('forbidden', `${this.root} wants a valid token. Set GATEWAY_TOKEN for this command.`);
    }
    let why = 'It does not look like a gateway.';
    if (status >= 300 && status < 400) why = 'It redirects, to https perhaps, or to the sign-in page of a proxy.';
    if (status >= 502 && status <= 504) why = 'A proxy answers there, but the gateway behind it does not.';
    return new GatewayError('http_error', `${this.root} answered HTTP ${status}. ${said ?? why}`);
  }
}
