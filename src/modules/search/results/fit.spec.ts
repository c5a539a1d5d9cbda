import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../reader/text/budget.js';
import { cleanHits } from './clean-hits.js';
import { fitResults } from './fit.js';

/** Runs of one character, among them those that cost the most for their bytes. */
const text = fc
  .tuple(fc.constantFrom(...'a"\\\n\x01\x7féא汉ก😀\u2028', '\ud800'), fc.nat(600))
  .map(([character, times]) => character.repeat(times));
const hit = fc.record({
  title: text.map((title) => `T${title}`),
  url: text.map((query) => `https://a.example/?${query.slice(0, 200)}`),
  snippet: text,
});
const list = fc
  .array(hit, { minLength: 1, maxLength: 50 })
  .map((hits) => cleanHits(hits).map((clean) => ({ ...clean, source: 'bing' })));

const costOf = (results) => Budget.of().with(Number.POSITIVE_INFINITY).cost(JSON.stringify(results));

test('a list passes untouched if it is within its budget, and never if it is over', () => {
  const property = fc.property(list, (results) => {
    const within = (amount) => fitResults(results, Budget.of().with(amount));
    expect(within(costOf(results))).toBe(results);
    expect(within(costOf(results) - 0.1)).not.toBe(results);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any list is brought under the 50 KiB at which clients cut a reply', () => {
  const property = fc.property(hit, (entry) => {
    const results = cleanHits(Array(50).fill(entry)).map((clean) => ({ ...clean, source: 'bing' }));
    expect(Buffer.byteLength(JSON.stringify(fitResults(results, Budget.of())))).toBeLessThan(50 * 1024);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
