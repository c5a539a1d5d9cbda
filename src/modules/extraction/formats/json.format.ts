import { fencedCode } from '../markdown/code.js';
import type { Format } from './format.js';
import { readText } from './parts/read-text.js';

const LINE_CHARS = 200;
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[}\]]?,(?!\s*\n)|\n/g;
const ESCAPES = /\\\\|(?:\\u(?!00[0-9])[\da-f]{4})+/gi;

export const json: Format = {
  name: 'a JSON file',
  types: /[/+-](?:nd)?jsonl?$/,
  extensions: /^(?:nd|geo)?jsonl?$/,
  resembles: ({ head }) => /^\s*(?:\[\s*)*(?:\{\s*"[^"\n]*"\s*:|\[\s*(?:"[^"\n]*"|[\d.-]+)\s*,)/.test(head),
  convert(source) {
    const text = readText(source);
    return { markdown: text && fencedCode(readable(text), 'json') };
  },
};

/** Breaks long lines between values and spells out escaped letters. It parses nothing, so that no number is rounded. */
function readable(text: string): string {
  let lineStart = 0;
  return text.replace(TOKEN, (token: string, at: number) => {
    if (token.startsWith('"')) return token.replace(ESCAPES, spellOut);
    const limit = token === ',' ? 4 * LINE_CHARS : LINE_CHARS;
    if (token !== '\n' && at - lineStart < limit) return token;
    lineStart = at;
    return token === '\n' ? token : `${token}\n`;
  });
}

function spellOut(escapes: string): string {
  const letters: string = JSON.parse(`"${escapes.toLowerCase()}"`);
  return /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\\]/u.test(letters) ? escapes : letters;
}
