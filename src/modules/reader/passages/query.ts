import { type Form, looseLikeness, stemOf } from './word-forms.js';
import type { WordVectors } from './word-vectors.js';
import { wordsOf } from './words.js';

const MAX_TERMS = 32;
const MAX_REMEMBERED_WORDS = 50_000;

/** Words that make a question. On one page they can be rare, which would pass for telling. */
const FILLER = new Set(
  wordsOf(`a about an and any are as at be by can could did do does for from get has have how i if in is it its many me
    much my of on or s should so that the their there they this to was we were what when where which who why will with
    would you your
    also am been being but ever few had he her him his into just let more must need our other she some such than them
    then these those too us very way whom whose
    auf bei das dem den der des die ein eine einen es für gibt hat ich im ist kann man mein meine mit muss oder sind und
    viel viele von wann warum welche welcher wer werden wie wird wo zu
    comment de du est et la le les pour que quel quelle qui un une cómo cuál el los para por
    什么 怎么 如何 多少 哪些 的 是 吗`),
);

export const isFiller = (word: string): boolean => FILLER.has(word);

/** Capitals within a sentence, and digits, mark what a page will hardly put in other words. */
const NAME = /(?<=[ "“`(])\p{Lu}\p{L}*|\b\p{Ll}+\p{Lu}\p{L}*|\b\w*\d\w*/gu;

export interface Term extends Form {
  weight: number;
  rank: number;
  isName: boolean;
}

/** What is known of a word of the page. */
export interface Word {
  /** Among the word vectors. */
  rank: number;
  isNumber: boolean;
  /** How like it is in form and in meaning to each term that it resembles at all. */
  matches: { term: number; likeness: number; kinship: number }[];
}

/** What some words have of each term, by its index. */
export interface Hits {
  /** The likeness of the closest word, from 0 to 1. */
  best: Float32Array;
  /** The sum of all words' likeness. */
  count: Float32Array;
  /** From 0 to 1, how close any word comes in meaning. */
  akin: Float32Array;
}

/** What a caller is looking for, as terms that also match other forms of a word, members of compounds and synonyms. */
export class Query {
  readonly terms: Term[];
  private readonly known = new Map<string, Word>();

  constructor(
    text: string,
    private readonly vectors: WordVectors,
  ) {
    const names = new Set(text.match(NAME)?.flatMap(wordsOf));
    const terms = new Map<string, Term>();
    for (const word of wordsOf(text)) {
      const weight = FILLER.has(word) ? 0.05 : word.length === 1 ? 0.3 : 1;
      const term = { word, stem: stemOf(word), weight, rank: vectors.rankOf(word), isName: names.has(word) };
      if (weight > (terms.get(term.stem)?.weight ?? 0)) terms.set(term.stem, term);
    }
    this.terms = [...terms.values()].sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
  }

  lookUp(words: readonly string[]): Word[] {
    return words.map((word) => this.known.get(word) ?? this.learn(word));
  }

  hitsIn(words: readonly Word[]): Hits {
    const zeros = () => new Float32Array(this.terms.length);
    const hits = { best: zeros(), count: zeros(), akin: zeros() };
    for (const { matches } of words) {
      for (const { term, likeness, kinship } of matches) {
        hits.best[term] = Math.max(hits.best[term] ?? 0, likeness);
        hits.count[term] = (hits.count[term] ?? 0) + likeness;
        hits.akin[term] = Math.max(hits.akin[term] ?? 0, kinship);
      }
    }
    return hits;
  }

  private learn(word: string): Word {
    const { terms, vectors } = this;
    // Stemming is slow, and leaves the start of a word as it is.
    const [two, three] = [word.slice(0, 2), word.slice(0, 3)];
    const mayBeAlike = terms.some((term) => term.word.startsWith(two) || term.word.includes(three));
    const form = { word, stem: mayBeAlike ? stemOf(word) : word };
    // Digits sort before letters.
    const entry: Word = { rank: vectors.rankOf(word), isNumber: word < 'a', matches: [] };
    const isTelling = !entry.isNumber && !FILLER.has(word);
    terms.forEach((sought, term) => {
      const isLoose = isTelling && sought.weight === 1;
      const likeness = form.stem === sought.stem ? 1 : isLoose ? looseLikeness(sought, form) : 0;
      const kinship = isLoose ? vectors.kinship(entry.rank, sought.rank) : 0;
      if (likeness + kinship > 0) entry.matches.push({ term, likeness, kinship });
    });
    if (this.known.size >= MAX_REMEMBERED_WORDS) this.known.clear();
    this.known.set(word, entry);
    return entry;
  }
}
