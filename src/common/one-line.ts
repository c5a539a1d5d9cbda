/** Any white space but one plain space, and control characters. */
const UNTIDY = /[^\S ]| {2}|\p{Cc}/u;

export const oneLine = (text: string): string => (UNTIDY.test(text) ? text.replace(/[\s\p{Cc}]+/gu, ' ') : text).trim();

/** Text on one line, cut to `maxChars`. */
export function abridge(text: string, maxChars: number): string {
  const line = oneLine(text);
  return line.length <= maxChars ? line : `${line.slice(0, maxChars - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
