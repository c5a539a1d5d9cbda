import { setTimeout as sleep } from 'node:timers/promises';
import type { CallContext } from '../../common/call-context.js';
import { type Attempt, collect, type Finding, USUAL_PAGE_SIZE, type Wanted } from './collect.js';
import type { Source } from './source.js';

/** The longest that a search waits for its turn when every source is at its pace. */
const MAX_QUEUE_MS = 20_000;

export const isFinding = (attempt: Attempt): attempt is Finding => 'pages' in attempt;

export const isSound = (attempt: Attempt): attempt is Finding => isFinding(attempt) && !attempt.doubt;

export const hasHits = ({ pages }: Finding): boolean => pages.some((page) => page.length > 0);

export type Strategy = (sources: Source[], wanted: Wanted, context: CallContext) => Promise<Attempt[]>;

/**
 * Asks the sources in order until one answers soundly. The next starts when one fails, or beside one that is slow.
 * Sources still at work in the end are stopped.
 */
export const firstSound: Strategy = (sources, wanted, context) =>
  (sources.length > 1 ? inOrder : everySource)(sources, wanted, context);

const inOrder: Strategy = (sources, wanted, context) =>
  new Promise((resolve, reject) => {
    const pagesNeeded = Math.ceil(wanted.size / USUAL_PAGE_SIZE);
    const attempts: (Attempt | undefined)[] = [];
    let running = 0;
    let hedge: NodeJS.Timeout | undefined;
    let done = false;
    const unwanted = new AbortController();
    const follow = () => unwanted.abort(context.signal.reason);
    context.signal.throwIfAborted();
    context.signal.addEventListener('abort', follow);

    const stop = () => {
      done = true;
      clearTimeout(hedge);
      context.signal.removeEventListener('abort', follow);
      if (running > 0) unwanted.abort();
    };
    const settle = (at: number, attempt: Attempt) => {
      if (done) return;
      running--;
      attempts[at] = attempt;
      if (!isSound(attempt) && (startNext() || running > 0)) return;
      stop();
      resolve(sources.flatMap((source, index) => attempts[index] ?? (index < at ? overtaken(source) : [])));
    };
    const startNext = (): boolean => {
      const at = attempts.length;
      const source = sources[at];
      if (!source) return false;
      attempts.push(undefined);
      running++;
      clearTimeout(hedge);
      if (at + 1 < sources.length && Number.isFinite(source.patienceMs)) {
        hedge = setTimeout(startNext, source.patienceMs * pagesNeeded);
      }
      collect(source, wanted, { ...context, signal: unwanted.signal }).then(
        (attempt) => settle(at, attempt),
        (error) => {
          stop();
          reject(error);
        },
      );
      return true;
    };
    startNext();
  });

const overtaken = (source: Source): Attempt => ({
  source,
  failure: { outcome: 'slow', reason: 'another source answered first' },
});

export const everySource: Strategy = (sources, wanted, context) =>
  Promise.all(sources.map((source) => collect(source, wanted, context)));

/** Asks all at once. When one has results, each of the others has its `patienceMs` left, and then runs on unheeded. */
export const everyPromptSource: Strategy = async (sources, wanted, context) => {
  const attempts = sources.map((source) => collect(source, wanted, context));
  const all = Promise.all(attempts);
  const withHits = attempts.map(async (attempt) => {
    const result = await attempt;
    return isFinding(result) && hasHits(result) ? result : all;
  });
  await Promise.race([all, ...withHits]);
  return Promise.all(
    sources.map((source, at) => {
      const late = sleep(source.patienceMs, overtaken(source), { ref: false });
      return Promise.race([attempts[at] ?? late, late]);
    }),
  );
};

const turnInMs = (attempt: Attempt): number =>
  (!isFinding(attempt) && attempt.failure.secondTryInMs) || Number.POSITIVE_INFINITY;

/** Runs a strategy. If nothing is found while some sources are merely at their pace, or can be asked in the browser, waits for their next turn. */
export async function patiently(
  strategy: Strategy,
  sources: Source[],
  wanted: Wanted,
  context: CallContext,
): Promise<Attempt[]> {
  let attempts = await strategy(sources, wanted, context);
  for (let waited = 0; !attempts.some(isFinding); ) {
    const wait = Math.min(...attempts.map(turnInMs));
    waited += wait;
    if (waited > MAX_QUEUE_MS) break;
    context.progress('Waiting for an engine’s next turn');
    await sleep(wait, undefined, { signal: context.signal });
    const busy = attempts.filter((attempt) => Number.isFinite(turnInMs(attempt))).map(({ source }) => source);
    attempts = [...attempts.filter(({ source }) => !busy.includes(source)), ...(await strategy(busy, wanted, context))];
  }
  return attempts;
}
