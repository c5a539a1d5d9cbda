import { DIMENSIONS, type Direction, type WordVectors } from './word-vectors.js';

/** With fewer of its words known, a page is in another language, and those few look English by chance. */
const ENGLISH_SHARE = 0.7;

function dot(a: Direction, b: Direction): number {
  let sum = 0;
  for (let at = 0; at < DIMENSIONS; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

/** Tells which parts of one English page are about the same thing as a question, in whatever words. */
export class Meaning {
  private readonly page: Direction = new Float32Array(DIMENSIONS);
  private readonly question: Direction = new Float32Array(DIMENSIONS);
  private words = 0;
  private known = 0;

  constructor(
    private readonly vectors: WordVectors,
    question: readonly string[],
  ) {
    vectors.addTo(this.question, question);
  }

  /** Takes in a part of the page. */
  add(words: readonly string[], heading: readonly string[]): Direction {
    const part = new Float32Array(DIMENSIONS);
    this.known += this.vectors.addTo(part, words);
    // Digits sort before letters.
    for (const word of words) if (word.charCodeAt(0) > 57) this.words++;
    for (let at = 0; at < DIMENSIONS; at++) (this.page[at] as number) += part[at] as number;
    this.vectors.addTo(part, heading);
    return part;
  }

  /** From -1 to 1, once all parts are in. The subject of the page as a whole, which all of them share, does not count. */
  likenessOf(part: Direction): number {
    const { page, question } = this;
    if (this.known === 0 || this.known < ENGLISH_SHARE * this.words) return 0;
    const beyondPage = (a: Direction, b: Direction) => dot(a, b) - (dot(a, page) * dot(b, page)) / dot(page, page);
    const lengths = Math.sqrt(beyondPage(part, part) * beyondPage(question, question));
    return lengths > 1 ? beyondPage(part, question) / lengths : 0;
  }
}
