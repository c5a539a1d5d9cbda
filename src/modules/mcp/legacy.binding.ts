import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  InitializeRequestSchema,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type JSONRPCRequest,
  ListToolsRequestSchema,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import type { Caller } from '../../common/call-context.js';
import { HttpRefusal, RpcCode } from '../../common/http/http-refusal.js';
import { requestIdOf } from '../../common/http/request-id.js';
import { whenClosed } from '../../common/http/when-closed.js';
import { progressReporter } from './progress.js';
import { ReplyTransport } from './reply.transport.js';
import { SERVER_INFO, SERVER_OPTIONS } from './server-identity.js';
import { SessionService } from './session.service.js';
import { ToolRegistry } from './tools/tool.registry.js';

const MAX_BATCH = 50;

type Calls = ReadonlyMap<RequestId, AbortController>;

const invalid = (message: string) => new HttpRefusal(400, message, { rpcCode: RpcCode.invalidRequest });

const isRequest = (message: JSONRPCMessage): message is JSONRPCRequest => 'method' in message && 'id' in message;

function messagesOf(body: unknown): JSONRPCMessage[] {
  const items: unknown[] = Array.isArray(body) ? body : [body];
  if (items.length === 0 || items.length > MAX_BATCH) throw invalid(`A batch holds 1 to ${MAX_BATCH} messages.`);
  return items.map((item) => {
    const { data } = JSONRPCMessageSchema.safeParse(item);
    if (!data) throw invalid('The body is not a JSON-RPC message.');
    return data;
  });
}

/** The SDK reports malformed parameters as an internal error, with a dump of its validator. */
function paramsFault(message: JSONRPCRequest): string | undefined {
  if (message.method === 'tools/call' && !CallToolRequestSchema.safeParse(message).success) {
    return 'tools/call needs params.name as text, and params.arguments as an object.';
  }
  if (message.method === 'tools/list' && !ListToolsRequestSchema.safeParse(message).success) {
    return 'tools/list takes params.cursor as text.';
  }
  if (message.method === 'initialize' && !InitializeRequestSchema.safeParse(message).success) {
    return 'initialize needs params.protocolVersion, params.capabilities and params.clientInfo.';
  }
  return undefined;
}

/** A server that offers no tasks must answer as usual a request that asks for one, where the SDK refuses it. */
function withoutTask(message: JSONRPCRequest): JSONRPCRequest {
  return message.params?.task ? { ...message, params: { ...message.params, task: undefined } } : message;
}

/** JSON fails at once when a gateway dies, while a stream leaves the client waiting; so stream only when needed. */
function wantsStream({ headers: { accept = '' } }: Request, requests: JSONRPCRequest[]): boolean {
  const progress = requests.some(({ params }) => params?._meta?.progressToken !== undefined);
  const takesJson = /application\/json|\*\/\*/.test(accept);
  if (accept.includes('text/event-stream')) return progress || !takesJson;
  return progress && !accept.includes('application/json');
}

/** Serves the revisions up to 2025-11-25, with one SDK server per POST. */
@Injectable()
export class LegacyBinding {
  private readonly options = { ...SERVER_OPTIONS, jsonSchemaValidator: new AjvJsonSchemaValidator() };

  constructor(
    private readonly tools: ToolRegistry,
    private readonly sessions: SessionService,
  ) {}

  async serve(request: Request, response: Response, body: unknown, caller: Caller): Promise<void> {
    const messages = messagesOf(body);
    const requests = messages.filter(isRequest);
    let session: string | undefined;
    if (requests.some(({ method }) => method === 'initialize')) {
      response.setHeader('mcp-session-id', this.sessions.open(caller));
    } else {
      session = await this.verify(request, caller);
    }

    const calls = this.track(requests, response, session);
    for (const message of messages) {
      const cancels = 'method' in message && message.method === 'notifications/cancelled';
      if (session && cancels) this.sessions.cancel(session, message.params?.requestId);
    }
    if (requests.length === 0) {
      response.status(202).end();
      return;
    }

    const shape = { expected: requests.length, batch: Array.isArray(body), stream: wantsStream(request, requests) };
    const transport = new ReplyTransport(response, shape);
    await this.createServer(response, transport, caller, calls).connect(transport);
    for (const message of requests.map(withoutTask)) {
      const fault = paramsFault(message);
      if (!fault) transport.onmessage?.(message);
      else
        await transport.send({
          jsonrpc: '2.0',
          id: message.id,
          error: { code: RpcCode.invalidParams, message: fault },
        });
    }
  }

  /** Checks the request's revision and session. A request without a session is served too, so plain curl works. */
  async verify({ headers }: Request, caller: Caller): Promise<string | undefined> {
    const version = headers['mcp-protocol-version'];
    if (version && !SUPPORTED_PROTOCOL_VERSIONS.includes(String(version))) {
      throw invalid(`Unsupported MCP-Protocol-Version. Sessions use ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`);
    }
    const session = headers['mcp-session-id']?.toString();
    if (session) await this.sessions.verify(session, caller);
    return session;
  }

  /** Makes the calls cancellable before the SDK sees them, as a cancellation may come right behind its call. */
  private track(requests: JSONRPCRequest[], response: Response, session?: string): Calls {
    const ids = requests.filter(({ method }) => method === 'tools/call').map(({ id }) => id);
    const calls: Calls = new Map(ids.map((id) => [id, new AbortController()]));
    const forgets = session ? Array.from(calls, ([id, call]) => this.sessions.track(session, id, call)) : [];
    const end = () => {
      for (const forget of forgets) forget();
      // Without resumption, the result of a call whose client has gone has nowhere to go.
      if (!response.writableEnded) for (const call of calls.values()) call.abort();
    };
    whenClosed(response, end);
    return calls;
  }

  private createServer(response: Response, transport: ReplyTransport, caller: Caller, calls: Calls): Server {
    const requestId = requestIdOf(response);
    const server = new Server(SERVER_INFO, this.options);
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: this.tools.list(caller) }));
    server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
      const { signal } = calls.get(extra.requestId) as AbortController;
      const progress = progressReporter(params._meta?.progressToken, extra.sendNotification);
      try {
        return await this.tools.call(params.name, params.arguments ?? {}, { caller, requestId, signal, progress });
      } finally {
        if (signal.aborted) transport.withhold(extra.requestId);
      }
    });
    return server;
  }
}
