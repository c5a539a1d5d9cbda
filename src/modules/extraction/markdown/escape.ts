const MAY_BE_SYNTAX = /[\\`*_[\]<&~]/;
const INLINE_SYNTAX = new RegExp(
  [
    /\\(?=[!-/:-@[-`{-~]|$)/,
    /`/,
    /(?<! )\*|\*(?! )/,
    /(?<![\p{L}\p{N}]_{0,3})_|_(?!_{0,3}[\p{L}\p{N}])/u,
    /\[(?=\^|$)|\](?=\()/,
    /<(?=[a-zA-Z/!?]|[^\s<>]{1,64}@|$)/,
    /&(?=#?\w{1,32};)/,
    /~(?=~|$)|(?<=~)~|^~/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gu',
);
const LABEL_SYNTAX = new RegExp(`[[\\]]|${INLINE_SYNTAX.source}`, 'gu');
const PARENTHESES: Record<string, string> = { '(': '%28', ')': '%29' };
const BLOCK_SYNTAX = /^(?:#{1,6}(?= |$)|>|[-+*](?= |$)|[-=|:][-=|: ]*$|\[(?:[^[\]\\]|\\.){1,999}\]:)/;
const LIST_NUMBER = /^\d{1,9}(?=[.)](?: |$))/;

/** Escapes only what a parser would read as inline syntax, so `snake_case`, `2 * 3` and `[1]` stay as they are. */
export function escapeInline(text: string): string {
  return MAY_BE_SYNTAX.test(text) ? text.replace(INLINE_SYNTAX, '\\$&') : text;
}

/** Between the brackets of a link or an image, any other bracket could end the label. */
export function escapeLabel(text: string): string {
  return MAY_BE_SYNTAX.test(text) ? text.replace(LABEL_SYNTAX, '\\$&') : text;
}

/** Keeps a line of inline Markdown from being read as a heading, quote, list, rule or link definition. */
export function escapeLineStart(line: string): string {
  if (BLOCK_SYNTAX.test(line)) return `\\${line}`;
  return LIST_NUMBER.test(line) ? line.replace(LIST_NUMBER, '$&\\') : line;
}

/** Plain text as one line of Markdown that reads back as the same text. */
export function escapeText(text: string): string {
  return escapeLineStart(escapeInline(text.replace(/\s+/g, ' ').trim()));
}

/** A URL as the target of a link or an image. */
export function escapeDestination(url: string): string {
  if (!/[\s<>()\\`]/.test(url)) return url;
  const unsafe = /^[^()]*(?:\([^()]*\)[^()]*){0,3}$/.test(url) ? /[\s<>\\`]/g : /[\s<>()\\`]/g;
  return url.replace(unsafe, (character) => PARENTHESES[character] ?? encodeURIComponent(character));
}
