import type { Server, ServerResponse } from 'node:http';
import { BriefMap } from '../brief-map.js';

const SWEEP_MS = 100;

interface Exchange {
  response: ServerResponse;
  readBefore: number;
  /** Since when bytes have been waiting on this client. */
  waitingSince?: number;
}

/** The part of a request that has come while the rest has not, and the part of a reply that has not been taken. */
function bytesWaiting({ response: { req, writableLength }, readBefore }: Exchange): number {
  return writableLength + (req.complete ? 0 : req.socket.bytesRead - readBefore);
}

/** Cuts off clients that send or read too slowly: each after `patienceMs`, and the earliest while all hold over `maxBytes`. */
export function limitSlowClients(server: Server, { maxBytes = 32 * 2 ** 20, patienceMs = 60_000 } = {}): void {
  const open = new BriefMap<number, Exchange>();
  let lastId = 0;
  server.prependListener('request', ({ socket }, response) => {
    const id = ++lastId;
    open.set(id, { response, readBefore: socket.bytesRead });
    response.once('close', () => open.delete(id));
  });

  function sweep(): void {
    const now = performance.now();
    let total = 0;
    for (const [, exchange] of [...open].reverse()) {
      const { socket } = exchange.response.req;
      const bytes = socket.destroyed ? 0 : bytesWaiting(exchange);
      // What has only just been written has had no time to leave.
      const waited = bytes > 0 ? now - (exchange.waitingSince ?? now) : 0;
      exchange.waitingSince = bytes > 0 ? now - waited : undefined;
      if (waited > patienceMs || (waited > 0 && total > maxBytes)) socket.resetAndDestroy();
      else total += bytes;
      // A pipelined reply that never had its turn reports no `close`, by which its call and its count would end.
      if (socket.destroyed) exchange.response.emit('close');
    }
  }
  const timer = setInterval(() => open.size > 0 && sweep(), SWEEP_MS).unref();
  server.once('close', () => clearInterval(timer));
}
