import { ANSWER_KINDS, type AnswerKind } from './answer-kinds.js';
import type { Hits } from './query.js';
import type { Sighting, Survey } from './survey.js';
import { rarityAt } from './word-vectors.js';

/** What a word still counts for in the chunk after its own, in the one after that, and so on. */
const ECHOES = [1, 0.6, 0.36, 0.2];

/** The signs that a chunk holds the answer. Each is about 0 to 1. */
export type Signs = Record<AnswerKind, number> & {
  /** BM25 over its own text. */
  words: number;
  /** The one most telling term that it has. */
  bestWord: number;
  filler: number;
  ownHeading: number;
  outerHeadings: number;
  /** Terms in the chunks before and after it. */
  before: number;
  after: number;
  /** Terms in it or around it that are rare in the language, and those that are names or numbers. */
  rareWords: number;
  names: number;
  /** Words of like meaning in the place of the terms that it lacks. */
  synonyms: number;
  meaning: number;
  sectionMeaning: number;
};

export interface Findings {
  signs: Signs;
  /** Whether it, its headings or the chunks beside it have a word of the query, other than filler. */
  hasTerm: boolean;
}

/** Gives the findings for each chunk of a finished survey, by its index. */
export function signReader(survey: Survey): (index: number) => Findings {
  const { query, sightings } = survey;
  const likenessOf = survey.meaning.measure();
  // Scaled so that the other signs weigh the same beside a long query as beside a short one.
  const scale = Math.hypot(...query.terms.map(({ weight }, term) => weight * survey.rarenessOf(term)));
  const terms = query.terms.map(({ rank, weight, isName }, term) => ({
    isName,
    // Filler makes a match only for a query that has nothing else.
    isFiller: weight !== query.terms[0]?.weight,
    rareness: survey.rarenessOf(term),
    worth: (weight * survey.rarenessOf(term)) / scale,
    rarity: rarityAt(rank),
  }));
  const noKinds = Object.fromEntries(ANSWER_KINDS.map((kind) => [kind, 0])) as Record<AnswerKind, number>;

  return (index) => {
    const { section, hits, columns, kinds, direction } = sightings[index] as Sighting;
    const beside = (distance: number): Hits | undefined => {
      const other = sightings[index + distance];
      return other?.section === section ? other.hits : undefined;
    };
    const [earlier, later] = [ECHOES.map((_, at) => beside(-1 - at)), ECHOES.map((_, at) => beside(1 + at))];
    const signs: Signs = {
      words: 0,
      bestWord: 0,
      filler: 0,
      ownHeading: 0,
      outerHeadings: 0,
      before: 0,
      after: 0,
      rareWords: 0,
      names: 0,
      synonyms: 0,
      meaning: likenessOf(direction),
      sectionMeaning: likenessOf(section.direction),
      ...noKinds,
    };
    for (const kind of kinds) signs[kind] = 1;
    let hasTerm = false;
    terms.forEach(({ isName, isFiller, rareness, worth, rarity }, term) => {
      const [best, count] = [hits.best[term] ?? 0, hits.count[term] ?? 0];
      const [own, outer] = [section.own.best[term] ?? 0, section.outer.best[term] ?? 0];
      const [before, after] = [echoOf(earlier, term), echoOf(later, term)];
      const around = Math.max(Math.sqrt(best), own, outer, columns.best[term] ?? 0, before, after / 2);
      const akin = Math.max(hits.akin[term] ?? 0, section.own.akin[term] ?? 0, 0.6 * (earlier[0]?.akin[term] ?? 0));
      signs.words += (worth * count) / (count + 1);
      signs.bestWord = Math.max(signs.bestWord, worth * best);
      signs.ownHeading += worth * own;
      signs.outerHeadings += worth * outer;
      signs.before += worth * before;
      signs.after += worth * after;
      signs.rareWords += worth * around * rarity;
      signs.synonyms += worth * akin * (1 - around);
      if (isName) signs.names += worth * around;
      if (isFiller) signs.filler += (rareness * best) / 5;
      else hasTerm ||= best + own + outer + (earlier[0]?.best[term] ?? 0) + (later[0]?.best[term] ?? 0) > 0;
    });
    return { signs, hasTerm };
  };
}

function echoOf(neighbours: readonly (Hits | undefined)[], term: number): number {
  return ECHOES.reduce((most, share, at) => Math.max(most, share * (neighbours[at]?.best[term] ?? 0)), 0);
}
