import { stemmer } from 'stemmer';
import { wordsOf } from './words.js';

/** Porter's rules leave "deeply" apart from "deep". */
const stemOf = (word: string) => stemmer(word.replace(/(?<=[a-z]{3}[cdeghkmnprt])ly$/, ''));

const MAX_TERMS = 64;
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

const ASKS_FOR_NUMBER =
  /\bhow (?:many|much|long|often|old|big|far|fast)\b|\bwhen\b|\bwhat (?:year|percent|share|price|size)|\bcost|\bwie (?:viel|lange|oft)|\bwann\b|多少/i;

interface Term {
  word: string;
  stem: string;
  weight: number;
}

/** A word's likeness to the query's term with this index, from 0 to 1. */
export type Match = readonly [term: number, likeness: number];

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Whether `part` is a member of the compound `whole`. Short strings turn up inside words by chance. */
function isMember(part: string, whole: string): boolean {
  if (part.length < 4 || whole.length < part.length + 3) return false;
  return part.length > 4 ? whole.includes(part) : whole.startsWith(part) || whole.endsWith(part);
}

function likeness(term: Term, word: string, stem: string): number {
  if (stem === term.stem) return 1;
  if (term.weight < 1 || /^\d/.test(word)) return 0;
  // Endings in languages for which there is no stemmer. A code with other digits is another code.
  const shared = /\d/.test(term.word) ? 0 : sharedPrefix(word, term.word);
  if (shared >= 4 && shared >= Math.max(word.length, term.word.length) - (shared > 4 ? 3 : 2))
    return shared > 4 ? 0.7 : 0.3;
  if (isMember(term.stem, word)) return 0.5;
  return isMember(stem, term.word) && !FILLER.has(word) ? (0.7 * stem.length) / term.word.length : 0;
}

/** What a caller is looking for, as terms that also match other forms of a word and the members of compounds. */
export class Query {
  readonly terms: Term[];
  readonly wantsNumber: boolean;
  private readonly known = new Map<string, Match[]>();

  constructor(text: string) {
    this.wantsNumber = ASKS_FOR_NUMBER.test(text);
    const terms = new Map<string, Term>();
    for (const word of wordsOf(text)) {
      const weight = FILLER.has(word) ? 0.05 : word.length === 1 ? 0.3 : 1;
      const stem = stemOf(word);
      if (weight > (terms.get(stem)?.weight ?? 0)) terms.set(stem, { word, stem, weight });
    }
    this.terms = [...terms.values()].sort((a, b) => b.weight - a.weight).slice(0, MAX_TERMS);
  }

  matches(word: string): Match[] {
    let matches = this.known.get(word);
    if (!matches) {
      const stem = stemOf(word);
      matches = [];
      for (const [index, term] of this.terms.entries()) {
        const value = likeness(term, word, stem);
        if (value > 0) matches.push([index, value]);
      }
      if (this.known.size >= MAX_REMEMBERED_WORDS) this.known.clear();
      this.known.set(word, matches);
    }
    return matches;
  }
}
