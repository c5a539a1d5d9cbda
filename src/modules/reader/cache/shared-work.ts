import { BriefMap } from '../../../common/brief-map.js';
import type { CallContext } from '../../../common/call-context.js';
import { untilAborted } from '../../../common/deadline.js';

/** Those who may not join running work gather until it ends, but no longer than this. */
const MAX_GATHER_MS = 500;

type Work<T> = (context: CallContext) => Promise<T>;

/** One run of some work. It reports progress to all who wait for it, and is stopped when the last of them leaves. */
class Run<T> {
  readonly result: Promise<T>;
  private readonly controller = new AbortController();
  private readonly waiting = new Set<{ progress: CallContext['progress'] }>();

  constructor(work: Work<T>, first: CallContext, turn?: Promise<void>) {
    const progress = (message: string) => {
      for (const waiter of this.waiting) waiter.progress(message);
    };
    this.result = Promise.resolve(turn).then(() => {
      this.controller.signal.throwIfAborted();
      return work({ ...first, signal: this.controller.signal, progress });
    });
  }

  get isAbandoned(): boolean {
    return this.controller.signal.aborted;
  }

  async join({ signal, progress }: CallContext): Promise<T> {
    const waiter = { progress };
    this.waiting.add(waiter);
    try {
      return await untilAborted(this.result, signal);
    } finally {
      this.waiting.delete(waiter);
      if (signal.aborted && this.waiting.size === 0) this.controller.abort(signal.reason);
    }
  }
}

/** Lets concurrent callers with the same key share one run of some work. */
export class SharedWork<T> {
  private readonly latest = new BriefMap<string, { run: Run<T>; hasBegun: boolean }>();

  /** Joins the run for `key`, even one that has begun. */
  join(key: string, context: CallContext, work: Work<T>): Promise<T> {
    return (this.live(key)?.run ?? this.add(key, context, work)).join(context);
  }

  /** Joins a run that begins after this call, whose result is therefore no older than the call. */
  joinNext(key: string, context: CallContext, work: Work<T>): Promise<T> {
    const latest = this.live(key);
    const run = latest && !latest.hasBegun ? latest.run : this.add(key, context, work, latest && turnAfter(latest.run));
    return run.join(context);
  }

  private live(key: string) {
    const latest = this.latest.get(key);
    return latest?.run.isAbandoned ? undefined : latest;
  }

  private add(key: string, first: CallContext, work: Work<T>, turn?: Promise<void>): Run<T> {
    const begin: Work<T> = (context) => {
      slot.hasBegun = true;
      return work(context);
    };
    const slot = { run: new Run(begin, first, turn), hasBegun: false };
    const forget = () => this.latest.get(key) === slot && this.latest.delete(key);
    this.latest.set(key, slot);
    slot.run.result.then(forget, forget);
    return slot.run;
  }
}

function turnAfter<T>({ result }: Run<T>): Promise<void> {
  return new Promise((resolve) => {
    const go = () => {
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(go, MAX_GATHER_MS);
    result.then(go, go);
  });
}
