import { isFiller } from './query.js';
import { withoutLinkTargets, wordsOf } from './words.js';

const MAX_LITERALS = 8;
const QUOTED = /["“„«`]([^"“”„«»`]+)["”“»`]/g;
/** What a sentence puts around a word. */
const PUNCTUATION = /^[("'“‘„«`]+|(?<=[^.,;:!?])[.,;:!?)"'”’»`]+$/g;
/** Such as `max_size`, `2.3.1`, `ORA-00942`, `x-real-ip`, `--force`, `then()`, `C++` and `??`, but not `well-known` or `it's`. */
const CODE = /[_#+=@$:\\]|\w\.\w|\w\(|\d[-/]|[-/]\d|-\w+-|^[-./]+\w|^[?!<>&|]{2,3}$/;
/** They only look like code or abbreviations. */
const CONNECTIVE = /^(?:AND|OR|e\.g|i\.e|z\.B|d\.h)$/;
/** Chinese and Japanese put no space around a code. */
const GAP = /[\s\u3000-\u9fff\uff00-\uffef]+/;

/** Text as it reads, without the Markdown that may stand within a phrase. */
const asRead = (markdown: string): string =>
  withoutLinkTargets(markdown)
    .replace(/\*\*|[\\`[\]]/g, '')
    .replace(/\s+/g, ' ');

/** A part of a query that says more as it is written than its words do one by one. */
export class Literal {
  private readonly words: string[];
  private readonly pattern: RegExp;

  constructor(text: string) {
    this.words = wordsOf(text);
    const before = /^\w/.test(text) ? String.raw`(?<!\w|\d\.)` : '';
    const after = /\w$/.test(text) ? String.raw`(?!\w|\.\d)` : '';
    const source = before + text.replace(/[^\w\s]/g, '\\$&') + after;
    this.pattern = new RegExp(source, isAbbreviation(text) ? '' : 'i');
  }

  /** `words` are those of `markdown`, and spare most chunks the search. */
  isIn(markdown: string, words: readonly string[]): boolean {
    return this.words.every((word) => words.includes(word)) && this.pattern.test(asRead(markdown));
  }
}

/** Only its capitals tell `IT` or `WHO` from filler. */
const isAbbreviation = (token: string): boolean => /^[A-Z]{2,}$/.test(token) && isFiller(token.toLowerCase());

/** What is in quotation marks, what looks like code, and the whole query, which may be a pasted message. */
export function literalsOf(query: string): Literal[] {
  const bare = (text: string) => text.replace(PUNCTUATION, '') || text;
  const quoted = Array.from(query.matchAll(QUOTED), ([, phrase = '']) => phrase);
  const tokens = query
    .split(GAP)
    .map(bare)
    .filter((token) => token.length > 1 && !CONNECTIVE.test(token));
  const codes = tokens.filter((token) => CODE.test(token) || isAbbreviation(token));
  const whole = wordsOf(query).length === 1 ? [] : [bare(query)];
  const texts = new Set([...whole, ...quoted, ...codes].map((text) => asRead(text).trim()).filter(Boolean));
  return [...texts].slice(0, MAX_LITERALS).map((text) => new Literal(text));
}
