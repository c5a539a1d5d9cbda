import { setImmediate } from 'node:timers/promises';

let gathering: Promise<void> | undefined;

/**
 * Lets all who ask within one turn of the event loop go on together at its end; nobody waits for others to come.
 * Node would take each call through all its steps alone, and a call's code is more than the processor's caches hold.
 * Calls that take each step one after another find its code still there.
 */
export function joinCohort(): Promise<void> {
  gathering ??= setImmediate().then(() => {
    gathering = undefined;
  });
  return gathering;
}
