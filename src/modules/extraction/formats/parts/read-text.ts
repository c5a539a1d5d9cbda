import { isUtf8 } from 'node:buffer';
import { GatewayError } from '../../../../common/gateway-error.js';
import type { Converted } from '../format.js';
import type { Source } from '../source.js';

const SAMPLE_CHARS = 4096;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours in logs, and padding
const NOISE = /\x1b\[[\d;]*[mK]|[\0\x1a]/g;

/** Bytes that do not decode become U+FFFD. A few are tolerable. */
export function refuseIfGarbled(text: string): void {
  const sample = text.slice(0, SAMPLE_CHARS);
  if (sample.split('\ufffd').length - 1 > Math.max(3, sample.length / 8)) {
    const cause = 'The content is binary, or text in an encoding that its server does not name.';
    throw new GatewayError('unsupported_content', `${cause} Its owner can save it as UTF-8.`);
  }
}

const LOST_CHARACTERS =
  '(Characters shown as \ufffd are lost: the server does not name the encoding of this text, or names the wrong one. Its owner can save it as UTF-8.)\n\n';

/** Says in the first line why a text that is still readable has gaps. */
export function noteLostCharacters(converted: Converted, { bytes }: Source): Converted {
  const { markdown, headings = [] } = converted;
  if (!markdown.includes('\ufffd') || isUtf8(bytes)) return converted;
  const shifted = headings.map((heading) => ({ ...heading, offset: heading.offset + LOST_CHARACTERS.length }));
  return { ...converted, markdown: LOST_CHARACTERS + markdown, headings: shifted };
}

/** The text with Unix line ends. */
export function readText(source: Source, declaredWithin?: number): string {
  const text = source.text(declaredWithin);
  refuseIfGarbled(text);
  return text.replace(/\r\n?/g, '\n').replace(NOISE, '').trimEnd();
}
