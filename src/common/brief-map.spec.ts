import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BriefMap } from './brief-map.js';

test('behaves as a Map in which setting a key moves it to the end', () => {
  const step = fc.tuple(fc.nat(5), fc.option(fc.nat()));
  const property = fc.property(fc.array(step, { maxLength: 40 }), (steps) => {
    const [brief, map] = [new BriefMap(), new Map()];
    for (const [key, value] of steps) {
      const had = map.delete(key);
      if (value === null) expect(brief.delete(key)).toBe(had);
      else for (const either of [brief, map]) either.set(key, value);
      expect([brief.size, brief.get(key), [...brief]]).toEqual([map.size, map.get(key), [...map]]);
    }
  });
  fc.assert(property, { seed: 1 });
});

test('an entry that is deleted during a loop is not visited', () => {
  const map = new BriefMap();
  for (const key of [1, 2, 3]) map.set(key, `value ${key}`);
  const seen = [];
  for (const [key, value] of map) {
    seen.push(value);
    map.delete(key + 1);
  }
  expect(seen).toEqual(['value 1', 'value 3']);
});
