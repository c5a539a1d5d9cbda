import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Heading } from '../../extraction/extraction.types.js';
import { bodyOf, type Chunk } from './chunks.js';
import { Meaning } from './meaning.js';
import { Query } from './query.js';
import { type Direction, WordVectors } from './word-vectors.js';
import { wordsOf } from './words.js';

/** BM25's saturation and length normalisation. Chunks are of like size, so length matters little. */
const K1 = 1;
const B = 0.3;
/** What a word counts for in a chunk's own heading, and in those above it. */
const HEADING_WEIGHT = { own: 1, outer: 0.3 };
/** What each sign of an answer counts for. Fitted by logistic regression on the tuning questions in `bench/passages`. */
const WEIGHT = { words: 5.2, rareWords: 5.1, outerHeading: 3.3, neighbour: 1.6, meaning: 4, length: 0.8, number: 1.3 };
/** A chunk that has none of the query's words still matches if it is this close to it in meaning. */
const LEAST_LIKENESS = 0.35;
/** A chunk with less than this share of the best one's evidence is left out, even if there is room. */
const LEAST_SHARE = 0.25;
const CHUNKS_PER_TURN = 64;

/** How well each term is matched: `best` by the closest word, `count` by all of them. */
type Hits = Map<number, { best: number; count: number }>;

function addHits(hits: Hits, words: readonly string[], query: Query, weight = 1): Hits {
  for (const word of words) {
    for (const [term, likeness] of query.matches(word)) {
      const hit = hits.get(term) ?? { best: 0, count: 0 };
      hit.best = Math.max(hit.best, likeness);
      hit.count += likeness * weight;
      hits.set(term, hit);
    }
  }
  return hits;
}

/** Visits each item, giving way to other callers as it goes. */
async function inTurns<T>(items: Iterable<T>, signal: AbortSignal, visit: (item: T) => void): Promise<void> {
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % CHUNKS_PER_TURN > 0) continue;
    await nextTurn();
    signal.throwIfAborted();
  }
}

/** What one pass over the page finds in a chunk. */
interface Sighting {
  chunk: Chunk;
  hits: Hits;
  /** Those in the headings above its own. */
  outerHits: Hits;
  direction: Direction;
  length: number;
  hasNumber: boolean;
}

/** The chunks that match, best first: by BM25 over their text and headings, and by their meaning. */
export async function rank(
  text: string,
  chunks: Iterable<Chunk>,
  question: string,
  signal: AbortSignal,
): Promise<Chunk[]> {
  const vectors = await WordVectors.load();
  const query = new Query(question);
  const meaning = new Meaning(vectors, wordsOf(question));
  /** In how many chunks each term occurs. */
  const spread = query.terms.map(() => 0);
  const above: { heading: Heading; words: string[] }[] = [];
  const sightings: Sighting[] = [];
  await inTurns(chunks, signal, (chunk) => {
    const words = wordsOf(bodyOf(text, chunk));
    if (words.length === 0) return;
    const [hits, outerHits] = [addHits(new Map(), words, query), new Map()];
    for (const [term, { best }] of hits) spread[term] = (spread[term] ?? 0) + best ** 2;
    const own = chunk.path.length - 1;
    for (const [depth, heading] of chunk.path.entries()) {
      if (above[depth]?.heading !== heading) above[depth] = { heading, words: wordsOf(heading.text) };
      addHits(hits, above[depth].words, query, HEADING_WEIGHT[depth === own ? 'own' : 'outer']);
      if (depth < own) addHits(outerHits, above[depth].words, query);
    }
    const direction = meaning.add(words, above[own]?.words ?? []);
    const hasNumber = query.wantsNumber && words.some((word) => /\d/.test(word));
    sightings.push({ chunk, hits, outerHits, direction, length: words.length, hasNumber });
  });

  // Some chunk is always the closest in meaning, so that alone does not show that the page has anything to say.
  if (!sightings.some(({ hits }) => isRelevant(hits, query))) return [];

  const usualLength = sightings.reduce((sum, { length }) => sum + length, 0) / sightings.length;
  const rareness = spread.map((count) => Math.log((sightings.length + 1) / (0.5 + count)));
  const worths = query.terms.map(({ weight }, term) => weight * (rareness[term] ?? 0));
  // Scaled so that the other signs weigh the same beside a long query as beside a short one.
  const scale = Math.hypot(...worths);
  const rarities = query.terms.map(({ word }) => vectors.rarityOf(word));

  const scored: Scored[] = [];
  await inTurns(sightings, signal, ({ chunk, hits, outerHits, direction, length, hasNumber }) => {
    const damping = K1 * (1 - B + (B * length) / usualLength);
    let [bm25, evidence] = [0, 0];
    for (const [term, { best, count }] of hits) {
      const worth = (worths[term] ?? 0) / scale;
      const part = (worth * Math.sqrt(best) * count) / (count + damping);
      bm25 += part;
      evidence += part * (WEIGHT.words + WEIGHT.rareWords * (rarities[term] ?? 1));
      evidence += WEIGHT.outerHeading * worth * (outerHits.get(term)?.best ?? 0);
    }
    const likeness = meaning.likenessOf(direction);
    evidence += WEIGHT.meaning * Math.max(0, likeness);
    const odds = WEIGHT.meaning * Math.min(0, likeness) + WEIGHT.length * Math.log(length + 1);
    const matches = likeness >= LEAST_LIKENESS || isRelevant(hits, query);
    const entry = { chunk, matches, bm25, evidence, odds: odds + (hasNumber ? WEIGHT.number : 0) };
    const last = scored.at(-1);
    if (last?.chunk.path === chunk.path) {
      last.odds += WEIGHT.neighbour * bm25;
      entry.odds += WEIGHT.neighbour * last.bm25;
    }
    scored.push(entry);
  });
  return bestFirst(scored.filter(({ matches }) => matches));
}

interface Scored {
  chunk: Chunk;
  matches: boolean;
  bm25: number;
  /** For its being about the query. */
  evidence: number;
  /** What else makes it likelier to hold an answer. */
  odds: number;
}

function bestFirst(scored: Scored[]): Chunk[] {
  const least = LEAST_SHARE * scored.reduce((most, { evidence }) => Math.max(most, evidence), 0);
  return scored
    .filter(({ evidence }) => evidence >= least)
    .sort((a, b) => b.evidence + b.odds - a.evidence - a.odds)
    .map(({ chunk }) => chunk);
}

/** Filler alone makes no match, unless the query has nothing else. */
function isRelevant(hits: Hits, { terms }: Query): boolean {
  return [...hits.keys()].some((term) => terms[term]?.weight === terms[0]?.weight);
}
