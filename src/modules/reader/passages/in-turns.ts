import { setImmediate as nextTurn } from 'node:timers/promises';

const ITEMS_PER_TURN = 64;

/** Visits each item, giving way to other callers as it goes. */
export async function inTurns<T>(items: Iterable<T>, signal: AbortSignal, visit: (item: T) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_PER_TURN > 0) continue;
    await nextTurn();
    signal.throwIfAborted();
  }
}
