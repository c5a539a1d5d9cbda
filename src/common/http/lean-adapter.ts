import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import type { NestApplicationOptions } from '@nestjs/common';
import { ExpressAdapter } from '@nestjs/platform-express';
import type { Express } from 'express';
import { joinCohort } from '../cohort.js';

/**
 * Express swaps the prototype of each request and reply, which makes V8 give up its optimised HTTP code and keep both
 * objects past their time. Here they are born with the right prototype, so the swap changes nothing.
 */
export class LeanAdapter extends ExpressAdapter {
  override initHttpServer(options: NestApplicationOptions): void {
    // Its server is replaced below, while what it sets up for shutting down stays.
    super.initHttpServer(options);
    const app = this.getInstance<Express>();
    class Request extends IncomingMessage {}
    class Response extends ServerResponse {}
    app.request = Object.setPrototypeOf(Request.prototype, app.request);
    app.response = Object.setPrototypeOf(Response.prototype, app.response);
    const server = createServer({ IncomingMessage: Request, ServerResponse: Response });
    this.setHttpServer(server.on('request', (request, response) => joinCohort().then(() => app(request, response))));
  }
}
