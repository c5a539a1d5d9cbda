import type { Heading } from '../../extraction/extraction.types.js';
import { type AnswerKind, gives, kindsAskedBy } from './answer-kinds.js';
import type { Chunk } from './chunks.js';
import { type Literal, literalsOf } from './literals.js';
import { Meaning, newDirection } from './meaning.js';
import { type Hits, Query } from './query.js';
import type { Direction, WordVectors } from './word-vectors.js';
import { withoutLinkTargets, wordsOf } from './words.js';

/** What the chunks under one heading share. */
export interface Section {
  /** What that heading has of the query, and what those above it have. */
  own: Hits;
  outer: Hits;
  direction: Direction;
}

/** What a chunk has of the query. */
export interface Sighting {
  chunk: Chunk;
  section: Section;
  hits: Hits;
  /** Those in the head of its table, if it is in the middle of one. */
  columns: Hits;
  literals: Literal[];
  kinds: AnswerKind[];
  direction: Direction;
}

/** One pass over the chunks of a page, which notes what each has of a question. */
export class Survey {
  readonly query: Query;
  readonly meaning: Meaning;
  readonly sightings: Sighting[] = [];
  private readonly literals: Literal[];
  private readonly kinds: AnswerKind[];
  /** In how many chunks each term, by its index, and each literal occurs. */
  private readonly spread = new Map<number | Literal, number>();
  private readonly above: { heading: Heading; words: string[] }[] = [];
  private table: { head: string; hits: Hits };

  constructor(
    private readonly text: string,
    question: string,
    private readonly vectors: WordVectors,
  ) {
    this.query = new Query(question, vectors);
    this.meaning = new Meaning(vectors, this.query.lookUp(wordsOf(question)));
    this.literals = literalsOf(question);
    this.kinds = kindsAskedBy(question);
    this.table = { head: '', hits: this.query.hitsIn([]) };
  }

  add(chunk: Chunk): void {
    const { start, end, path, head } = chunk;
    const written = this.text.slice(start, end);
    const body = withoutLinkTargets(written);
    const words = wordsOf(body);
    if (words.length === 0) return;
    const known = this.query.lookUp(words);
    const hits = this.query.hitsIn(known);
    for (const [term, best] of hits.best.entries()) if (best > 0) this.count(term, best ** 2);

    const last = this.sightings.at(-1);
    const opensSection = last?.chunk.path !== path;
    const section = last && !opensSection ? last.section : this.enter(path);
    const heading = opensSection ? this.above[path.length - 1] : undefined;
    const literals = this.literals.filter(
      (literal) => literal.isIn(written, words) || (heading && literal.isIn(heading.heading.text, heading.words)),
    );
    for (const literal of literals) this.count(literal, 1);

    if (head !== this.table.head) this.table = { head, hits: this.query.hitsIn(this.query.lookUp(wordsOf(head))) };
    const kinds = this.kinds.filter((kind) => gives(body, kind));
    const direction = this.meaning.add(known, section.direction);
    this.sightings.push({ chunk, section, hits, columns: this.table.hits, literals, kinds, direction });
  }

  /** BM25's inverse document frequency, once all chunks are in. */
  rarenessOf(sought: number | Literal): number {
    return Math.log((this.sightings.length + 1) / (0.5 + (this.spread.get(sought) ?? 0)));
  }

  private count(sought: number | Literal, amount: number): void {
    this.spread.set(sought, (this.spread.get(sought) ?? 0) + amount);
  }

  private enter(path: readonly Heading[]): Section {
    const { above, query } = this;
    const words = path.map((heading, depth) => {
      if (above[depth]?.heading !== heading) above[depth] = { heading, words: wordsOf(heading.text) };
      return above[depth].words;
    });
    const own = query.lookUp(words.pop() ?? []);
    const direction = newDirection();
    this.vectors.addTo(direction, own);
    return { own: query.hitsIn(own), outer: query.hitsIn(query.lookUp(words.flat())), direction };
  }
}
