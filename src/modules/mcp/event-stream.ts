import type { Response } from 'express';
import { whenClosed } from '../../common/http/when-closed.js';

const KEEP_ALIVE_MS = 15_000;

/** Starts a server-sent event stream, with a comment now and then so that proxies keep it open. */
export function openEventStream(response: Response): void {
  response.writeHead(200, {
    'content-type': 'text/event-stream',
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
  });
  response.flushHeaders();
  const timer = setInterval(() => response.writableEnded || response.write(': keep-alive\n\n'), KEEP_ALIVE_MS);
  whenClosed(response, () => clearInterval(timer));
}
