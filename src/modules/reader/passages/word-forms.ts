import { stemmer } from 'stemmer';

/** Porter's rules leave "deeply" apart from "deep". */
export const stemOf = (word: string): string => stemmer(word.replace(/(?<=[a-z]{3}[cdeghkmnprt])ly$/, ''));

export interface Form {
  word: string;
  stem: string;
}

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

/** From 0 to 1, how surely a word with another stem is a form of `sought`, a compound with it, or a member of it. */
export function looseLikeness(sought: Form, { word, stem }: Form): number {
  const shared = sharedPrefix(word, sought.word);
  const differsInEnding = shared >= 4 && shared >= Math.max(word.length, sought.word.length) - (shared > 4 ? 3 : 2);
  // For languages without a stemmer. A code with other digits is another code.
  if (differsInEnding && !/\d/.test(sought.word)) return shared > 4 ? 0.7 : 0.3;
  if (isMember(sought.stem, word)) return 0.5;
  return isMember(stem, sought.word) ? (0.7 * stem.length) / sought.word.length : 0;
}
