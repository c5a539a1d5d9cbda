import type { Chunk } from './chunks.js';
import { inTurns } from './in-turns.js';
import { type Signs, signReader } from './signs.js';
import { type Sighting, Survey } from './survey.js';
import weights from './weights.json' with { type: 'json' };
import { WordVectors } from './word-vectors.js';

/** What each sign adds to the log odds that a chunk holds the answer. `bench/passages/fit.mjs` fits them. */
const WEIGHTS = Object.entries(weights satisfies Signs) as [keyof Signs, number][];
/** What a literal adds if only one chunk has it: more than all other signs give a vague match. */
const LITERAL_WEIGHT = 15;
/** A chunk that has none of the query's words still matches if it is this close to it in meaning. */
const LEAST_LIKENESS = 0.35;
/** A chunk whose log odds are this far below the best one's is left out, even if there is room. */
const MAX_SHORTFALL = 8;

/** The chunks that match, best first: by the words in and around them, by exact wording and by meaning. */
export async function rank(
  text: string,
  chunks: Iterable<Chunk>,
  question: string,
  signal: AbortSignal,
): Promise<Chunk[]> {
  const survey = new Survey(text, question, await WordVectors.load());
  await inTurns(chunks, signal, (chunk) => survey.add(chunk));
  const findingsAt = signReader(survey);
  const literalWeight = LITERAL_WEIGHT / Math.log((survey.sightings.length + 1) / 1.5);

  const scored: { chunk: Chunk; score: number }[] = [];
  let bestOdds = Number.NEGATIVE_INFINITY;
  await inTurns(survey.sightings.entries(), signal, ([index, { chunk, literals }]) => {
    const { signs, hasTerm } = findingsAt(index);
    const isWorded = hasTerm || literals.length > 0;
    if (!isWorded && signs.meaning < LEAST_LIKENESS) return;
    const odds = WEIGHTS.reduce((sum, [sign, weight]) => sum + weight * signs[sign], 0);
    // Exactness does not raise the bar, since two keywords can stand side by side by chance.
    if (isWorded) bestOdds = Math.max(bestOdds, odds);
    const exactness = literals.reduce((sum, literal) => sum + literalWeight * survey.rarenessOf(literal), 0);
    scored.push({ chunk, score: odds + exactness });
  });
  // Some chunk is always the closest in meaning, so that alone does not show that the page has anything to say.
  if (!Number.isFinite(bestOdds)) return [];
  const ranked = scored
    .filter(({ score }) => score >= bestOdds - MAX_SHORTFALL)
    .sort((a, b) => b.score - a.score)
    .map(({ chunk }) => chunk);
  return [...new Set([...ranked, ...laterSteps(text, survey.sightings, ranked[0])])];
}

/** If `first` begins a numbered list, the rest of that list: later steps seldom repeat what they are for. */
function* laterSteps(text: string, sightings: readonly Sighting[], first: Chunk | undefined): Generator<Chunk> {
  if (!first || !/^1[.)] /m.test(text.slice(first.start, first.end))) return;
  for (const { chunk } of sightings) {
    if (chunk.start <= first.start) continue;
    const isInList = text[chunk.start - 1] !== '\n' || /^(?: |\d+[.)] )/.test(text.slice(chunk.start, chunk.end));
    if (chunk.path !== first.path || !isInList) return;
    yield chunk;
  }
}
