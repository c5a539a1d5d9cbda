import { GatewayError } from './gateway-error.js';

/** Stops waiting for `work` once `signal` aborts. For work that is shared with others or cannot be cancelled. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/**
 * Runs `work` with a signal that follows `parent` and aborts with a `timeout` error after `ms`.
 * `AbortSignal.any` is no substitute: on Node 20 it can lose its timeout to the garbage collector.
 */
export function withDeadline<T>(
  { parent, ms, message }: { parent?: AbortSignal; ms: number; message: string },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (parent?.aborted) return Promise.reject(parent.reason);
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    const release = () => {
      clearTimeout(timer);
      parent?.removeEventListener('abort', follow);
    };
    const abort = (reason: unknown) => {
      release();
      controller.abort(reason);
      reject(reason);
    };
    const follow = () => abort(parent?.reason);
    const timer = setTimeout(() => abort(new GatewayError('timeout', message)), ms);
    parent?.addEventListener('abort', follow);
    try {
      const result = work(controller.signal);
      result.then(release, release);
      result.then(resolve, reject);
    } catch (error) {
      abort(error);
    }
  });
}
