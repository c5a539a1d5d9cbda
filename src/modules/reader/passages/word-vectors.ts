import { readFile } from 'node:fs/promises';

export const DIMENSIONS = 100;
/** The weighted sum of some words' vectors. Texts about the same thing point the same way. */
export type Direction = Float32Array;

/**
 * Common English words as GloVe vectors. The file has one line of words, commonest first, and then a signed byte for
 * each word and dimension. `bench/passages/vectors.mjs` makes it.
 */
export class WordVectors {
  private static loading?: Promise<WordVectors>;
  private readonly ranks: Map<string, number>;
  private readonly values: Int8Array;

  private constructor(file: Buffer) {
    const end = file.indexOf('\n');
    const words = file.toString('latin1', 0, end).split(' ');
    this.ranks = new Map(words.map((word, rank) => [word, rank]));
    this.values = new Int8Array(file.buffer, file.byteOffset + end + 1, words.length * DIMENSIONS);
  }

  static load(): Promise<WordVectors> {
    WordVectors.loading ??= readFile(new URL('word-vectors.bin', import.meta.url)).then(
      (file) => new WordVectors(file),
      (error) => {
        // Being out of file handles, say, must not fail every later query.
        WordVectors.loading = undefined;
        throw error;
      },
    );
    return WordVectors.loading;
  }

  /** From near 0 for "the" to 1 for a word that is rare, or not English. */
  rarityOf(word: string): number {
    return rarityAt(this.ranks.get(word) ?? Number.POSITIVE_INFINITY);
  }

  /** Adds words to a direction, the rare ones counting most. Returns how many of them have a vector. */
  addTo(direction: Direction, words: readonly string[]): number {
    const { ranks, values } = this;
    let known = 0;
    for (const word of words) {
      const rank = ranks.get(word);
      if (rank === undefined) continue;
      known++;
      const weight = rarityAt(rank) ** 2;
      for (let at = 0, from = rank * DIMENSIONS; at < DIMENSIONS; at++) {
        (direction[at] as number) += weight * (values[from + at] as number);
      }
    }
    return known;
  }
}

const rarityAt = (rank: number): number => Math.min(1, Math.log(2 + rank / 30) / Math.log(300));
