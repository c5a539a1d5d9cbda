import { expect, test } from 'vitest';
import { joinCohort } from './cohort.js';

/** Starts two calls from separate callbacks of one turn, as two sockets would, and lists the steps that they take. */
async function stepsOfTwoCalls() {
  const steps = [];
  const call = async (name) => {
    await joinCohort();
    for (const step of [1, 2]) await steps.push(name + step);
  };
  await Promise.all(['a', 'b'].map((name) => new Promise((resolve) => setImmediate(() => resolve(call(name))))));
  return steps;
}

test('calls that arrive in one turn take each step together, in their order, turn after turn', async () => {
  expect(await stepsOfTwoCalls()).toEqual(['a1', 'b1', 'a2', 'b2']);
  expect(await stepsOfTwoCalls()).toEqual(['a1', 'b1', 'a2', 'b2']);
});
