import type { BlockWriter } from '../../markdown/block-writer.js';
import { escapeInline } from '../../markdown/escape.js';
import { pipeTable } from '../../markdown/table.js';
import { cellText } from '../parts/grid.js';
import { BULLET, joinLines, type Span } from './spans.js';
import type { Block } from './tables.js';

const HEADING_SCALE = 1.18;
const MAX_HEADING_CHARS = 150;
const NUMBERED = /^(?:\d{1,2}[.)]|\[\d+\]|[-–])\s/;

/** The value with the most weight. */
function commonest(weighted: Iterable<[value: number, weight: number]>): number | undefined {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export const bodySizeOf = (spans: readonly Span[]): number =>
  commonest(spans.map(({ size, text }) => [Math.round(size * 2) / 2, text.length])) ?? 0;

/** Writes a page's lines as headings, paragraphs and list items, and its tables as tables. */
export function writePage(writer: BlockWriter, blocks: readonly Block[], bodySize: number): void {
  const lines = blocks.filter((block): block is Span => !Array.isArray(block));
  const leadings = lines.map((line, index) => (line.y - (lines[index - 1]?.y ?? line.y)) / line.size);
  const usual = commonest(
    leadings.filter((step) => step > 0.8 && step < 2.5).map((step) => [Math.round(step * 10) / 10, 1]),
  );
  let paragraph: Span[] = [];
  const flush = () => {
    writeParagraph(writer, paragraph, bodySize);
    paragraph = [];
  };
  for (const block of blocks) {
    const above = paragraph.at(-1);
    if (Array.isArray(block)) {
      flush();
      writer.block(pipeTable(block.map((row) => row.map(cellText))));
      continue;
    }
    if (above && !continues(above, block, Math.max(1.2, usual ?? 0))) flush();
    paragraph.push(block);
  }
  flush();
}

function continues(above: Span, line: Span, usualLeading: number): boolean {
  if (Math.abs(above.size - line.size) > line.size * 0.08 || BULLET.test(line.text)) return false;
  const leading = (line.y - above.y) / line.size;
  const endsSentence = /[.!?:。！？]["'”)]?$/.test(above.text);
  // A sentence runs on at the top of the next column.
  if (leading < -1) return !endsSentence && /^\p{Ll}/u.test(line.text);
  const isIndented = endsSentence && line.left - above.left > line.size * 0.8;
  return leading < usualLeading + 0.25 && !isIndented;
}

function writeParagraph(writer: BlockWriter, lines: readonly Span[], bodySize: number): void {
  const [first] = lines;
  if (!first) return;
  const text = unwrap(lines).trim();
  const isHeading = first.size >= bodySize * HEADING_SCALE && lines.length <= 3 && text.length <= MAX_HEADING_CHARS;
  if (BULLET.test(text)) {
    writer.openItem('- ', false);
    writer.paragraph(escapeInline(text.replace(BULLET, '')));
    writer.close();
  } else if (isHeading && /\p{L}{2}/u.test(text)) writer.plainHeading(3, text);
  else writer.paragraph(escapeInline(text));
}

/** Joins lines that were only wrapped. A line that had room for the next word was ended on purpose. */
function unwrap(lines: readonly Span[]): string {
  let text = '';
  lines.forEach((line, index) => {
    const above = lines[index - 1];
    if (!above) {
      text = line.text;
      return;
    }
    const near = lines.slice(Math.max(0, index - 3), index + 2).filter(({ left }) => left < above.right);
    const room = Math.max(...near.map(({ right }) => right)) - above.right;
    const word = (/^[!-\u2fff]*/.exec(line.text)?.[0].length ?? 0) * line.size * 0.6;
    const isShort = above.right - above.left < above.size * 12 && !/^\p{Ll}/u.test(line.text);
    const isEnded = above.isRow || isShort || room > word + line.size * 2 || NUMBERED.test(line.text);
    text = isEnded ? `${text}\n${line.text}` : joinLines(text, line.text);
  });
  return text;
}
