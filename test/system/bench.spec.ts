import { expect, test } from 'vitest';
import { run } from '../support/programs.js';

// Keeps the benchmark runnable. It asserts that every reply was right, and nothing about speed.
test('the benchmark prints a row of checked replies for each server', async () => {
  const args = ['bench/run.mjs', 'anonymous', 'search', '--no-rivals', '--seconds', '0.3', '--warm-up', '0.3'];
  const { stdout } = await run(process.execPath, args);
  expect(stdout.match(/\| (websearch-gateway|bare GET) \|.*\| 0 of [1-9]/g)).toHaveLength(4);
});

test('the timing of each interface gets right replies through all of them', async () => {
  const { stdout } = await run(process.execPath, ['bench/interfaces.mjs', '0.01']);
  expect(stdout.match(/^\|[^|]+\| [\d.]+ \|/gm)).toHaveLength(20);
});
