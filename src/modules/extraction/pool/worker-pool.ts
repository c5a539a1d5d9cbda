import { GatewayError } from '../../../common/gateway-error.js';
import type { Occupancy } from '../../../common/metrics/metrics.js';
import type { Answer } from './answer.js';
import type { Converter, Limit, Task, WorkerEvents } from './workers.js';

export interface PoolOptions<Result> {
  start(events: WorkerEvents<Result>): Converter;
  /** How many workers stay when idle, and how many there may be. */
  min: number;
  max: number;
  idleMs: number;
  timeoutMs: number;
  maxQueued: number;
  maxQueuedBytes: number;
}

/** A conversion that was ended, with its worker, at one of the pool's limits. */
export class LimitReached extends Error {
  constructor(readonly limit: Limit) {
    super(`A conversion reached its ${limit} limit`);
  }
}

export class WorkerLost extends GatewayError {
  constructor(cause: unknown) {
    super('internal', 'The worker that converted the page ended unexpectedly. Try again.', { cause });
  }
}

interface Job<Result> {
  request: Task;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

interface Slot<Result> {
  worker: Converter;
  ready: boolean;
  job?: Job<Result>;
  timer?: NodeJS.Timeout;
}

/** How long a cancelled job may run on. Most end well within it, which saves their warm worker. */
const GRACE_MS = 1000;

/** Runs one job at a time on each worker, starts workers as they are needed, and ends those that are idle or stuck. */
export class WorkerPool<Request extends Task, Result> {
  /** Oldest first, so that the warmest worker gets the work and the others can retire. */
  private readonly slots: Slot<Result>[] = [];
  private readonly queue: Job<Result>[] = [];
  private queuedBytes = 0;
  private closed = false;

  constructor(private readonly options: PoolOptions<Result>) {
    while (this.slots.length < options.min) this.startWorker();
  }

  get occupancy(): Occupancy {
    return { busy: this.slots.filter(({ job }) => job).length, waiting: this.queue.length, size: this.options.max };
  }

  run(request: Request, signal: AbortSignal): Promise<Result> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const { maxQueued, maxQueuedBytes } = this.options;
      const isFull = this.queue.length >= maxQueued || this.queuedBytes >= maxQueuedBytes;
      if (this.closed) throw stopping();
      if (isFull)
        throw new GatewayError('overloaded', 'Too many pages are waiting to be converted. Try again shortly.');
      const cancel = () => this.cancel(job, signal.reason);
      const releasing =
        <T>(settle: (value: T) => void) =>
        (value: T) => {
          signal.removeEventListener('abort', cancel);
          settle(value);
        };
      const job: Job<Result> = { request, resolve: releasing(resolve), reject: releasing(reject) };
      signal.addEventListener('abort', cancel);
      this.queue.push(job);
      this.queuedBytes += request.body.byteLength;
      this.dispatch();
    });
  }

  close(): void {
    this.closed = true;
    for (const job of [...this.queue]) this.cancel(job, stopping());
    for (const slot of [...this.slots]) this.end(slot, stopping());
  }

  private dispatch(): void {
    for (let [job] = this.queue; job; [job] = this.queue) {
      const slot = this.slots.find(({ ready, job }) => ready && !job);
      if (!slot) break;
      this.dequeue(job);
      slot.job = job;
      this.after(slot, this.options.timeoutMs, () => this.end(slot, new LimitReached('time')));
      slot.worker.send(job.request);
    }
    const starting = this.slots.filter(({ ready }) => !ready).length;
    if (this.queue.length > starting && this.slots.length < this.options.max) this.startWorker();
  }

  private startWorker(): void {
    const slot: Slot<Result> = {
      ready: false,
      worker: this.options.start({
        message: (message) => this.receive(slot, message),
        exit: (limit, cause) => {
          if (!this.slots.includes(slot)) return;
          const error = limit ? new LimitReached(limit) : new WorkerLost(cause);
          // A worker that cannot start fails one job, or workers would be started without end.
          const [waiting] = this.queue;
          if (!slot.ready && waiting) this.cancel(waiting, error);
          this.end(slot, error);
        },
      }),
    };
    this.slots.push(slot);
  }

  private receive(slot: Slot<Result>, message: Answer<Result> | 'ready'): void {
    if (!this.slots.includes(slot)) return;
    if (message === 'ready') slot.ready = true;
    else if ('result' in message) slot.job?.resolve(message.result);
    else slot.job?.reject(new GatewayError(message.code, message.message, { cause: message.cause }));
    slot.job = undefined;
    this.dispatch();
    if (slot.job) return;
    this.after(slot, this.options.idleMs, () => {
      if (this.slots.indexOf(slot) >= this.options.min) this.end(slot);
    });
  }

  private cancel(job: Job<Result>, reason: unknown): void {
    job.reject(reason);
    this.dequeue(job);
    const slot = this.slots.find((slot) => slot.job === job);
    if (slot) this.after(slot, GRACE_MS, () => this.end(slot));
  }

  private dequeue(job: Job<Result>): void {
    const place = this.queue.indexOf(job);
    if (place < 0) return;
    this.queue.splice(place, 1);
    this.queuedBytes -= job.request.body.byteLength;
  }

  private end(slot: Slot<Result>, error?: Error): void {
    this.slots.splice(this.slots.indexOf(slot), 1);
    clearTimeout(slot.timer);
    slot.job?.reject(error);
    slot.worker.kill();
    this.dispatch();
  }

  private after(slot: Slot<Result>, ms: number, action: () => void): void {
    clearTimeout(slot.timer);
    slot.timer = setTimeout(action, ms);
  }
}

const stopping = () => new GatewayError('overloaded', 'The gateway is shutting down. Try again shortly.');
