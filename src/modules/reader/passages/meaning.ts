import type { Word } from './query.js';
import { DIMENSIONS, type Direction, type WordVectors } from './word-vectors.js';

/** With fewer of its words known, a page is in another language, and those few look English by chance. */
const ENGLISH_SHARE = 0.7;

export const newDirection = (): Direction => new Float32Array(DIMENSIONS);

function dot(a: Direction, b: Direction): number {
  let sum = 0;
  for (let at = 0; at < DIMENSIONS; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** Tells which parts of one English page are about the same thing as a question, in whatever words. */
export class Meaning {
  private readonly page = newDirection();
  private readonly question = newDirection();
  private words = 0;
  private known = 0;

  constructor(
    private readonly vectors: WordVectors,
    question: readonly Word[],
  ) {
    vectors.addTo(this.question, question);
  }

  /** Takes in a part of the page, which also adds to the direction of its `section`. */
  add(words: readonly Word[], section: Direction): Direction {
    const part = newDirection();
    this.vectors.addTo(part, words);
    for (const { rank, isNumber } of words) {
      if (rank >= 0) this.known++;
      if (!isNumber) this.words++;
    }
    for (let at = 0; at < DIMENSIONS; at++) {
      (this.page[at] as number) += part[at] as number;
      (section[at] as number) += part[at] as number;
    }
    return part;
  }

  /** Once all parts are in, gives the measure of their likeness to the question, from -1 to 1. */
  measure(): (part: Direction) => number {
    const { page, question } = this;
    if (this.known === 0 || this.known < ENGLISH_SHARE * this.words) return () => 0;
    // The subject of the page as a whole, which all parts share, does not count.
    const length = Math.sqrt(dot(page, page));
    const subject = page.map((value) => value / length);
    const shared = dot(question, subject);
    const asked = question.map((value, at) => value - shared * (subject[at] as number));
    const askedSquared = dot(asked, asked);
    return (part) => {
      const lengths = Math.sqrt((dot(part, part) - dot(part, subject) ** 2) * askedSquared);
      return lengths > 1 ? dot(part, asked) / lengths : 0;
    };
  }
}
