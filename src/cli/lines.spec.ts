import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesOf } from './lines.js';

test('however the bytes are cut, each line comes whole, or as nothing if it is too long', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', '中', '\u2028', '😀'), minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 40 }), async (lines, step) => {
    const bytes = Buffer.from(lines.join('\n'));
    const chunks = [];
    for (let at = 0; at < bytes.length; at += step) chunks.push(bytes.subarray(at, at + step));
    const read = [];
    for await (const each of linesOf(chunks, 12)) read.push(each);
    expect(read).toEqual(lines.map((each) => (Buffer.byteLength(each) > 12 ? undefined : each)));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
