import { createParser } from 'eventsource-parser';
import { withDeadline } from '../common/deadline.js';
import { GatewayError } from '../common/gateway-error.js';
import { RpcCode } from '../common/http/http-refusal.js';
import { VISIBLE_ASCII } from '../common/net/visible-ascii.js';
import { PATIENCE_MS, type RemoteGateway } from './remote-gateway.js';

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const SUBSCRIPTION = 'subscriptions/listen';
const GOODBYE_MS = 1000;

type Id = string | number;

/** As much of JSON-RPC as the bridge looks at. The gateway checks the rest. */
interface Message {
  jsonrpc?: string;
  id?: Id | null;
  method?: string;
  params?: { name?: string; uri?: string; requestId?: Id; _meta?: Record<string, unknown> };
  result?: { protocolVersion?: string };
  error?: { code?: number; message?: string };
}

type Payload = Message | Message[];

interface Exchange {
  /** Its requests that have had no answer yet. */
  waiting: Set<Id>;
  isSubscription: boolean;
  cancel: AbortController;
}

const isPayload = (value: unknown): value is Payload =>
  [value].flat().every((item) => typeof item === 'object' && item !== null);

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Revision 2026-07-28 repeats parts of the body in headers, with Base64 for what a header cannot hold. */
function modernHeaders({ method, params }: Message): Record<string, string> | undefined {
  const version = params?._meta?.[VERSION_KEY];
  if (!version) return undefined;
  const parts = { 'mcp-protocol-version': version, 'mcp-method': method, 'mcp-name': params.name ?? params.uri };
  const spell = (text: string) =>
    VISIBLE_ASCII.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
  return Object.fromEntries(Object.entries(parts).flatMap(([name, part]) => (part ? [[name, spell(`${part}`)]] : [])));
}

/** Carries JSON-RPC lines of either era to `/mcp` and back. Every request gets one answer, whatever fails. */
export class StdioBridge {
  private readonly exchanges = new Map<Exchange, Promise<void>>();
  private handshake?: Promise<void>;
  private session?: string;
  private version?: string;

  constructor(
    private readonly gateway: RemoteGateway,
    private readonly write: (payload: Payload) => void,
  ) {}

  take(line: string): void {
    if (!line.trim()) return;
    const payload = parse(line);
    if (payload === undefined) this.reject('The line is not JSON.', RpcCode.parseError);
    else if (!isPayload(payload)) this.reject('The line is not a JSON-RPC message.');
    else if (!Array.isArray(payload) && payload.method === 'notifications/cancelled') this.cancel(payload);
    else this.begin(payload, line);
  }

  /** Answers a line in which no request could be found. */
  reject(message: string, code: number = RpcCode.invalidRequest): void {
    this.refuse(null, code, message);
  }

  /** Waits for the answers that are still due, then ends the session. */
  async end(): Promise<void> {
    for (const { isSubscription, cancel } of this.exchanges.keys()) if (isSubscription) cancel.abort();
    await Promise.all(this.exchanges.values());
    if (!this.session) return;
    const goodbye = { method: 'DELETE', headers: this.sessionHeaders(), signal: AbortSignal.timeout(GOODBYE_MS) };
    await this.gateway.send('/mcp', goodbye).catch((error) => console.error(String(error)));
  }

  /** In both eras the gateway ends a call whose connection closes, and that reaches the right replica. */
  private cancel({ params }: Message): void {
    for (const { waiting, cancel } of this.exchanges.keys()) {
      if (waiting.delete(params?.requestId ?? '') && waiting.size === 0) cancel.abort();
    }
  }

  private begin(payload: Payload, line: string): void {
    const messages = [payload].flat();
    const has = (name: string) => messages.some(({ method }) => method === name);
    const waiting = new Set(messages.flatMap(({ id, method }) => (method && id != null ? id : [])));
    const exchange = { waiting, isSubscription: has(SUBSCRIPTION), cancel: new AbortController() };
    const parent = exchange.cancel.signal;
    const post = (signal: AbortSignal) => this.post(payload, line, exchange, signal);
    const deadline = { parent, ms: PATIENCE_MS, message: `${this.gateway.root} did not answer in time.` };

    // What a client sends before `initialize` is answered still belongs to its session.
    const done = Promise.resolve(this.handshake)
      .then(() => (exchange.isSubscription ? post(parent) : withDeadline(deadline, post)))
      .catch((error) => (parent.aborted ? undefined : this.fail(exchange, error)))
      .finally(() => this.exchanges.delete(exchange));
    this.exchanges.set(exchange, done);
    if (has('initialize')) this.handshake = done;
  }

  private async post(payload: Payload, body: string, exchange: Exchange, signal: AbortSignal): Promise<void> {
    const own = (Array.isArray(payload) ? undefined : modernHeaders(payload)) ?? this.sessionHeaders();
    const headers = { accept: 'application/json, text/event-stream', ...own };
    const reply = await this.gateway.send('/mcp', { method: 'POST', headers, body, signal });
    if (reply.status === 404 && own['mcp-session-id']) {
      // The gateway has a new secret. Clients do not start again by themselves, and it serves without a session too.
      this.session = undefined;
      await reply.body?.cancel();
      return this.post(payload, body, exchange, signal);
    }
    this.session = reply.headers.get('mcp-session-id') ?? this.session;

    if (reply.body && reply.headers.get('content-type')?.startsWith('text/event-stream')) {
      const events = createParser({ onEvent: ({ data }) => this.relay(parse(data), exchange) });
      for await (const text of reply.body.pipeThrough(new TextDecoderStream())) events.feed(text);
      if (exchange.waiting.size > 0) throw new Error('the stream ended');
      return;
    }
    const answer = parse(await reply.text());
    this.relay(answer, exchange);
    const isAnswered = exchange.waiting.size === 0 && (reply.ok || (answer as Message | undefined)?.id != null);
    if (!isAnswered) throw this.gateway.refusal(reply, (answer as Message | undefined)?.error?.message);
  }

  private relay(payload: unknown, { waiting }: Exchange): void {
    if (!isPayload(payload)) return;
    const due = [payload]
      .flat()
      .filter(({ jsonrpc, method, id }) => jsonrpc === '2.0' && (method || (id != null && waiting.delete(id))));
    for (const { result } of due) this.version = result?.protocolVersion ?? this.version;
    if (due.length > 0) this.write(Array.isArray(payload) ? due : payload);
  }

  private fail({ waiting }: Exchange, cause: Error): void {
    const broken = `The connection to ${this.gateway.root} broke (${cause.message}). Try again.`;
    const message = String(cause instanceof GatewayError ? cause : new GatewayError('unreachable', broken));
    console.error(message);
    for (const id of waiting) this.refuse(id, RpcCode.refused, message);
  }

  private refuse(id: Id | null, code: number, message: string): void {
    this.write({ jsonrpc: '2.0', id, error: { code, message } });
  }

  private sessionHeaders(): Record<string, string> {
    const { session, version } = this;
    return { ...(session && { 'mcp-session-id': session }), ...(version && { 'mcp-protocol-version': version }) };
  }
}
