import { readFile } from 'node:fs/promises';
import { expect, test, vi } from 'vitest';
import { WordVectors } from './word-vectors.js';

vi.mock('node:fs/promises', { spy: true });

test('a failure to read the vectors is not remembered, while the vectors are', async () => {
  vi.mocked(readFile).mockRejectedValueOnce(new Error('EMFILE'));
  await expect(WordVectors.load()).rejects.toThrow('EMFILE');
  const vectors = await WordVectors.load();
  expect(vectors.rankOf('the')).toBeLessThan(vectors.rankOf('otter'));
  expect(await WordVectors.load()).toBe(vectors);
});
