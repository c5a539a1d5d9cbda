import { readFile } from 'node:fs/promises';

export const DIMENSIONS = 100;
export const VECTOR_LENGTH = 127;
/** The cosine up to which two words are alike only by chance. */
const UNRELATED = 0.4;
/** So many words are two fifths of a text, and say next to nothing of its subject. */
const COMMONEST = 60;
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
  private readonly weights: Float32Array;

  private constructor(file: Buffer) {
    const end = file.indexOf('\n');
    const words = file.toString('latin1', 0, end).split(' ');
    this.ranks = new Map(words.map((word, rank) => [word, rank]));
    this.weights = Float32Array.from(words, (_, rank) => (rank > 0 ? rarityAt(rank) ** 2 : 0));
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

  /** A word's place in the list, by which the other methods know it. It is -1 for a word that is rare, or not English. */
  rankOf(word: string): number {
    return this.ranks.get(word) ?? -1;
  }

  /** How close two words are in meaning, from 0 to 1. */
  kinship(a: number, b: number): number {
    if (a < 0 || b < 0) return 0;
    const { values } = this;
    let sum = 0;
    for (
      let left = a * DIMENSIONS, right = b * DIMENSIONS, end = left + DIMENSIONS;
      left < end;
      left += 2, right += 2
    ) {
      sum += (values[left] as number) * (values[right] as number);
      sum += (values[left + 1] as number) * (values[right + 1] as number);
    }
    return Math.max(0, sum / VECTOR_LENGTH ** 2 - UNRELATED) / (1 - UNRELATED);
  }

  /** Adds words to a direction, the rare ones counting most. */
  addTo(direction: Direction, words: readonly { rank: number }[]): void {
    const ranks: number[] = [];
    for (const { rank } of words) if (rank >= COMMONEST) ranks.push(rank);
    for (let at = 0; at < ranks.length; at += 4) this.addFour(direction, ranks.slice(at, at + 4));
  }

  /** Four at a time take half as long. A missing one counts as the first word, "the", whose weight is zero. */
  private addFour(direction: Direction, [a = 0, b = 0, c = 0, d = 0]: number[]): void {
    const { values, weights } = this;
    const [wa, wb, wc, wd] = [weights[a] ?? 0, weights[b] ?? 0, weights[c] ?? 0, weights[d] ?? 0];
    for (let at = 0; at < DIMENSIONS; at++) {
      (direction[at] as number) +=
        wa * (values[a * DIMENSIONS + at] as number) +
        wb * (values[b * DIMENSIONS + at] as number) +
        wc * (values[c * DIMENSIONS + at] as number) +
        wd * (values[d * DIMENSIONS + at] as number);
    }
  }
}

/** From near 0 for "the" to 1 for a word that is rare, or not English. */
export const rarityAt = (rank: number): number => (rank < 0 ? 1 : Math.min(1, Math.log(2 + rank / 30) / Math.log(300)));
