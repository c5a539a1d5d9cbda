import { toNodeHandler } from '@modelcontextprotocol/node';
import { type AuthInfo, createMcpHandler, Server } from '@modelcontextprotocol/server';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Request, Response } from 'express';
import type { Caller } from '../../common/call-context.js';
import { requestIdOf } from '../../common/http/request-id.js';
import { whenClosed } from '../../common/http/when-closed.js';
import { progressReporter } from './progress.js';
import { SERVER_INFO, SERVER_OPTIONS } from './server-identity.js';
import { ToolRegistry } from './tools/tool.registry.js';

type Asker = { caller: Caller; requestId: string };

/** Serves revision 2026-07-28, which has no sessions: a client cancels by closing its connection. */
@Injectable()
export class ModernBinding implements OnModuleDestroy {
  private readonly subscriptions = new Set<Response>();
  private readonly handle = toNodeHandler(
    createMcpHandler(({ authInfo }) => this.createServer(authInfo?.extra as Asker), { legacy: 'reject' }),
  );

  constructor(private readonly tools: ToolRegistry) {}

  async serve(request: Request, response: Response, body: unknown, caller: Caller): Promise<void> {
    request.headers['content-type'] = 'application/json';
    if (request.headers['mcp-method'] === 'subscriptions/listen') {
      this.subscriptions.add(response);
      whenClosed(response, () => this.subscriptions.delete(response));
    }
    const extra: Asker = { caller, requestId: requestIdOf(response) };
    // `auth` is the SDK's only way to its server factory. The caller's token stays out of it.
    const auth: AuthInfo = { token: '', clientId: caller.id, scopes: [], extra };
    await this.handle(Object.assign(request, { auth }), response, body);
  }

  /** Open streams would hold up the shutdown, and the handler's own `close` would also end the calls in flight. */
  onModuleDestroy(): void {
    for (const response of this.subscriptions) response.destroy();
  }

  private createServer(asker: Asker): Server {
    const server = new Server(SERVER_INFO, SERVER_OPTIONS);
    server.setRequestHandler('tools/list', () => ({ tools: this.tools.list(asker.caller) }));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
      const progress = progressReporter(mcpReq._meta?.progressToken, mcpReq.notify);
      return this.tools.call(params.name, params.arguments ?? {}, { ...asker, signal: mcpReq.signal, progress });
    });
    return server;
  }
}
