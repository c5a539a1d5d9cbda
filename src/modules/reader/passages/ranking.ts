import type { Chunk } from './chunks.js';
import { inTurns } from './in-turns.js';
import { Survey } from './survey.js';
import { WordVectors } from './word-vectors.js';

/** BM25's saturation and length normalisation. Chunks are of like size, so length matters little. */
const K1 = 1;
const B = 0.3;
/** What each sign of an answer counts for. Fitted by logistic regression on the tuning questions in `bench/passages`. */
const WEIGHT = { words: 5.2, rareWords: 5.1, outerHeading: 3.3, neighbour: 1.6, meaning: 4, length: 0.8, number: 1.3 };
/** What a literal counts for if only one chunk has it: more than all other signs give a vague match. */
const LITERAL_WEIGHT = 15;
/** A chunk that has none of the query's words still matches if it is this close to it in meaning. */
const LEAST_LIKENESS = 0.35;
/** A chunk with less than this share of the best one's evidence is left out, even if there is room. */
const LEAST_SHARE = 0.25;

interface Scored {
  chunk: Chunk;
  matches: boolean;
  bm25: number;
  /** For its being about the query. */
  evidence: number;
  /** For the parts of the query that it has as they were written. */
  exactness: number;
  /** What else makes it likelier to hold an answer. */
  odds: number;
}

/** The chunks that match, best first: by BM25 over their text and headings, by exact wording and by meaning. */
export async function rank(
  text: string,
  chunks: Iterable<Chunk>,
  question: string,
  signal: AbortSignal,
): Promise<Chunk[]> {
  const vectors = await WordVectors.load();
  const survey = new Survey(text, question, vectors);
  await inTurns(chunks, signal, (chunk) => survey.add(chunk));
  const { query, meaning, sightings } = survey;
  // Some chunk is always the closest in meaning, so that alone does not show that the page has anything to say.
  if (!sightings.some((sighting) => survey.isRelevant(sighting))) return [];

  const usualLength = sightings.reduce((sum, { length }) => sum + length, 0) / sightings.length;
  const worths = query.terms.map(({ weight }, term) => weight * survey.rarenessOf(term));
  // Scaled so that the other signs weigh the same beside a long query as beside a short one.
  const scale = Math.hypot(...worths);
  const rarities = query.terms.map(({ word }) => vectors.rarityOf(word));
  const literalWeight = LITERAL_WEIGHT / Math.log((sightings.length + 1) / 1.5);

  const scored: Scored[] = [];
  await inTurns(sightings, signal, (sighting) => {
    const { chunk, hits, outerHits, literals, direction, length, hasNumber } = sighting;
    const damping = K1 * (1 - B + (B * length) / usualLength);
    let [bm25, evidence] = [0, 0];
    for (const [term, { best, count }] of hits) {
      const worth = (worths[term] ?? 0) / scale;
      const part = (worth * Math.sqrt(best) * count) / (count + damping);
      bm25 += part;
      evidence += part * (WEIGHT.words + WEIGHT.rareWords * (rarities[term] ?? 1));
      evidence += WEIGHT.outerHeading * worth * (outerHits.get(term)?.best ?? 0);
    }
    const exactness = literals.reduce((sum, literal) => sum + literalWeight * survey.rarenessOf(literal), 0);
    const likeness = meaning.likenessOf(direction);
    evidence += WEIGHT.meaning * Math.max(0, likeness);
    const odds = WEIGHT.meaning * Math.min(0, likeness) + WEIGHT.length * Math.log(length + 1);
    const matches = likeness >= LEAST_LIKENESS || survey.isRelevant(sighting);
    const entry = { chunk, matches, bm25, evidence, exactness, odds: odds + (hasNumber ? WEIGHT.number : 0) };
    const last = scored.at(-1);
    if (last?.chunk.path === chunk.path) {
      last.odds += WEIGHT.neighbour * bm25;
      entry.odds += WEIGHT.neighbour * last.bm25;
    }
    scored.push(entry);
  });
  return bestFirst(scored.filter(({ matches }) => matches));
}

function bestFirst(scored: Scored[]): Chunk[] {
  // Exactness does not raise the bar, since two keywords can stand side by side by chance.
  const least = LEAST_SHARE * scored.reduce((most, { evidence }) => Math.max(most, evidence), 0);
  const total = ({ evidence, exactness, odds }: Scored) => evidence + exactness + odds;
  return scored
    .filter(({ evidence, exactness }) => evidence + exactness >= least)
    .sort((a, b) => total(b) - total(a))
    .map(({ chunk }) => chunk);
}
