import { UNSPACED } from '../../reader/passages/words.js';
import { FILTER_OPERATOR } from '../query.js';
import type { Hit } from '../source.js';

/** Hits that score less probably answer some other query. */
export const MIN_RELEVANCE = 0.4;

const HITS_JUDGED = 10;
const MAX_TERMS = 40;
/** No snippet holds every word of a long question: this many count as all of them. */
const ENOUGH_TERMS = 6;
/** Shorter endings, such as `ing`, are everywhere. */
const MIN_ENDING = 4;

const OPERATOR = new RegExp(String.raw`(?<!\S)-\S+|${FILTER_OPERATOR.source}`, 'g');
/** Scripts that do not set their words apart yield overlapping pairs of characters. */
const TERM = new RegExp(`(?=([${UNSPACED}]{2})).|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){2,}`, 'gu');
const NOT_ASCII = /[^\0-\x7f]/;
const FILLER = new Set(
  `about an and any are as at be been but by can could did do does for from get has have how if in into is it its me my
  no not of on or please should so some than that the their then there these they this to was we were what when where
  which who why will with would you your
  auf das dem den der die ein eine einen für gibt ich im ist kann man mein meine meinen mit sind und von wann warum welche wer wie wo zu
  au avec ce comment dans de des du en est et faire faut il je la le les ma mes mon ou où peut pour pourquoi que quel quelle qui sur un une
  como cómo con cuál del dónde el es las los mi para por puedo qué se una da em meu minha onde os posso qual um uma
  che di mio per si een het hoe ik kan mijn van voor wat где для как какой ли мне можно на не по почему что это`.split(
    /\s+/,
  ),
);
/** The words that make a Chinese or Japanese question, whose pairs of characters no answer repeats. */
const UNSPACED_FILLER =
  /请问|請問|[为為]?(?:什么|什麼)|怎[么麼样樣]+|如何|哪[些个個里裡]|有[没沒]有|可以|[应應][该該]|[的了吗嗎呢是我]|\p{sc=Hiragana}+/gu;

function termsOf(query: string): string[] {
  const terms = new Set<string>();
  for (const [word, pair] of query.replace(OPERATOR, ' ').replace(UNSPACED_FILLER, ' ').matchAll(TERM)) {
    if (!FILLER.has(word) && terms.size < MAX_TERMS) terms.add(pair ?? word);
  }
  return [...terms];
}

/** A misspelling or another ending leaves one half of a longer word as it was. */
function clues(term: string): string[] {
  const half = Math.min(5, Math.floor(term.length / 2));
  return half >= 3 ? [term.slice(0, half), term.slice(-Math.max(MIN_ENDING, term.length - half))] : [term];
}

const withoutAccents = (text: string) => text.normalize('NFD').replace(/[\u0300-\u036f]/g, '');

/**
 * From 0 to 1: the share of the query's terms that a hit mentions, on average. Engines that hold a client for a bot
 * answer with hits for its first word alone, or for nothing at all.
 */
export function relevance(query: string, hits: Hit[]): number {
  const lowerCase = query.normalize('NFKC').toLowerCase();
  const terms = termsOf(lowerCase).map(clues);
  if (terms.length < 2) return 1;

  const typedPlain = !NOT_ASCII.test(lowerCase);
  const needed = Math.min(terms.length, ENOUGH_TERMS);
  const judged = hits.slice(0, HITS_JUDGED);
  const seen = new Set<string[]>();
  let total = 0;
  for (const { title, snippet, url } of judged) {
    const written = `${title} ${snippet} ${url}`.toLowerCase();
    const text = typedPlain && NOT_ASCII.test(written) ? withoutAccents(written) : written;
    const found = terms.filter((term) => term.some((clue) => text.includes(clue)));
    for (const term of found) seen.add(term);
    total += Math.min(1, found.length / needed);
  }
  const average = total / judged.length;
  // One word out of two would otherwise pass.
  return seen.size < 2 ? average / 2 : average;
}
