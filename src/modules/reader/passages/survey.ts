import type { Heading } from '../../extraction/extraction.types.js';
import { bodyOf, type Chunk } from './chunks.js';
import { type Literal, literalsOf } from './literals.js';
import { Meaning } from './meaning.js';
import { Query } from './query.js';
import type { Direction, WordVectors } from './word-vectors.js';
import { wordsOf } from './words.js';

/** What a word counts for in a chunk's own heading, and in those above it. */
const HEADING_WEIGHT = { own: 1, outer: 0.3 };

/** How well each term is matched: `best` by the closest word, `count` by all of them. */
type Hits = Map<number, { best: number; count: number }>;

/** What a chunk has of the query. */
export interface Sighting {
  chunk: Chunk;
  hits: Hits;
  /** Those in the headings above its own. */
  outerHits: Hits;
  literals: Literal[];
  direction: Direction;
  length: number;
  hasNumber: boolean;
}

/** One pass over the chunks of a page, which notes what each has of a question. */
export class Survey {
  readonly query: Query;
  readonly meaning: Meaning;
  readonly sightings: Sighting[] = [];
  private readonly literals: Literal[];
  /** In how many chunks each term, by its index, and each literal occurs. */
  private readonly spread = new Map<number | Literal, number>();
  private readonly above: { heading: Heading; words: string[] }[] = [];

  constructor(
    private readonly text: string,
    question: string,
    vectors: WordVectors,
  ) {
    this.query = new Query(question);
    this.meaning = new Meaning(vectors, wordsOf(question));
    this.literals = literalsOf(question);
  }

  add(chunk: Chunk): void {
    const { text, above } = this;
    const words = wordsOf(bodyOf(text, chunk));
    if (words.length === 0) return;
    const [hits, outerHits] = [this.addHits(new Map(), words), new Map()];
    for (const [term, { best }] of hits) this.count(term, best ** 2);
    const own = chunk.path.length - 1;
    for (const [depth, heading] of chunk.path.entries()) {
      if (above[depth]?.heading !== heading) above[depth] = { heading, words: wordsOf(heading.text) };
      this.addHits(hits, above[depth].words, HEADING_WEIGHT[depth === own ? 'own' : 'outer']);
      if (depth < own) this.addHits(outerHits, above[depth].words);
    }
    const heading = above[own]?.words ?? [];
    const [written, allWords] = [text.slice(chunk.start, chunk.end), words.concat(heading)];
    const literals = this.literals.filter((literal) => literal.isIn(written, allWords));
    for (const literal of literals) this.count(literal, 1);
    const direction = this.meaning.add(words, heading);
    const hasNumber = this.query.wantsNumber && words.some((word) => /\d/.test(word));
    this.sightings.push({ chunk, hits, outerHits, literals, direction, length: words.length, hasNumber });
  }

  /** BM25's inverse document frequency, once all chunks are in. */
  rarenessOf(sought: number | Literal): number {
    return Math.log((this.sightings.length + 1) / (0.5 + (this.spread.get(sought) ?? 0)));
  }

  /** Filler alone makes no match, unless the query has nothing else. */
  isRelevant({ hits, literals }: Sighting): boolean {
    const { terms } = this.query;
    return literals.length > 0 || [...hits.keys()].some((term) => terms[term]?.weight === terms[0]?.weight);
  }

  private count(sought: number | Literal, amount: number): void {
    this.spread.set(sought, (this.spread.get(sought) ?? 0) + amount);
  }

  private addHits(hits: Hits, words: readonly string[], weight = 1): Hits {
    for (const word of words) {
      for (const [term, likeness] of this.query.matches(word)) {
        const hit = hits.get(term) ?? { best: 0, count: 0 };
        hit.best = Math.max(hit.best, likeness);
        hit.count += likeness * weight;
        hits.set(term, hit);
      }
    }
    return hits;
  }
}
