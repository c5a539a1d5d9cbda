import type { ServerResponse } from 'node:http';

/** Runs `action` when a reply is over, or at once if its client has left already: that may report no further `close`. */
export function whenClosed(response: ServerResponse, action: () => void): void {
  if (response.closed || response.req.socket.destroyed) action();
  else response.once('close', action);
}
