import type { Blocks } from '../text/blocks.js';

/** Not after an initial or a list's number. */
const SENTENCE_END = /[.?!](?<=[\p{L})\]`*]{2}.)["”)*]{0,3} (?=[\p{Lu}[*"“`])|[。！？][”」』）]{0,3}(?![\n”」』）*])/u;
const BOUNDARY = new RegExp(String.raw`\n+|${SENTENCE_END.source}`, 'gu');
const BLANK_LINES = /\n+/y;
const ROW = /[ >]{0,40}\|/y;
const RULE_UNDER_HEAD = /[ >]{0,40}\|[-:| ]{1,1000}\n/y;
/** The end of a line that asks or announces what follows, or that wraps within a sentence. */
const RUN_ON = /(?<=[?？:：]\*{0,3})\n|(?<=[\p{L},])\n\p{Ll}/uy;

/** Whether a cut after `text` would split inline code, bold text or the label of a link. */
const leavesOpen = (text: string): boolean =>
  ['`', '**'].some((mark) => text.split(mark).length % 2 === 0) || text.lastIndexOf('[') > text.lastIndexOf(']');

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Where a chunk may end, no more than `most` characters apart. */
export function* boundaries(
  text: string,
  blocks: Blocks,
  start: number,
  stop: number,
  most: number,
): Generator<number> {
  const section = text.slice(0, stop);
  let inRow = !!matchAt(ROW, text, start);
  let last = start;
  for (let end = start; end < stop; ) {
    const found = matchAt(BOUNDARY, section, end);
    const lineEnd = found?.index ?? stop;
    end = lineEnd + (found?.[0].length ?? 0);
    const fence = blocks.fenceAround(end);
    // A listing counts as one line, which ends with the blank lines after it.
    if (fence) end = Math.min(stop, fence.end + (matchAt(BLANK_LINES, text, fence.end)?.[0].length ?? 0));
    const endsLine = text[end - 1] === '\n';
    if (endsLine) inRow = !!matchAt(ROW, text, end);
    const goesOn = endsLine
      ? matchAt(RULE_UNDER_HEAD, text, end) || (!fence && matchAt(RUN_ON, text, lineEnd))
      : inRow || leavesOpen(text.slice(Math.max(last, end - most), end));
    const mayEnd = end === stop || !goesOn;
    while (end - last > most || (mayEnd && last < end)) {
      last = end - last > most ? blocks.cut(last, last + most) : end;
      yield last;
    }
  }
}
