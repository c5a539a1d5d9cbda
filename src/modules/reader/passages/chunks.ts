import type { Heading } from '../../extraction/extraction.types.js';
import type { Blocks } from '../text/blocks.js';
import type { Span } from '../text/sections.js';
import { withoutLinkTargets } from './words.js';

export interface Chunk {
  start: number;
  end: number;
  /** The headings above it, outermost first. The chunks of one section share the same array. */
  path: readonly Heading[];
}

/** About two sentences. Twice as much finds one answer in a hundred fewer, and half as much no more. */
const USUAL_CHARS = 250;
/** A huge page gets larger chunks rather than more of them. */
const MANY_CHUNKS = 2000;
/** A longer sentence, table row or listing is cut. */
export const MAX_CHUNK_CHARS = 800;

const LINE_END = /\n+(?!\n|\| ?:?-)/;
/** Not after an initial or a list's number, and not within the label of a link. */
const SENTENCE_END = /[.?!](?<=[\p{L})\]`*]{2}.)["”)*]{0,3} (?=[\p{Lu}[*"“`])(?![^[\n]{0,200}\]\()|[。！？]”?(?!\n)/u;
const BOUNDARY = new RegExp(`${LINE_END.source}|${SENTENCE_END.source}`, 'gu');

/** Cuts a span into runs of whole sentences, rows or listings, of at most `most` characters and under one heading. */
export function* chunksOf(text: string, blocks: Blocks, span: Span, most: number): Generator<Chunk> {
  const usual = Math.max(USUAL_CHARS, (span.end - span.start) / MANY_CHUNKS);
  let path: Heading[] = [];
  let start = span.start;
  for (const heading of [...span.headings, undefined]) {
    const stop = heading?.offset ?? span.end;
    // The path stands for the heading's line, unless that is all that the section has.
    if (path.length > 0) start += /^[^\n]*\n+(?= *\S)/.exec(text.slice(start, stop))?.[0].length ?? 0;
    let [end, length] = [start, 0];
    for (const next of boundaries(text, blocks, start, stop, most)) {
      const more = withoutLinkTargets(text.slice(end, next)).length;
      // A short line takes the next with it, but the rest of a paragraph does not.
      const endsLine = text[end - 1] === '\n' && (length > 0.4 * usual || (text[start - 1] ?? '\n') !== '\n');
      const isFull = next - start > most || (length + more > usual && length > 0.2 * usual);
      if (end > start && (endsLine || isFull)) {
        yield { start, end, path };
        [start, length] = [end, 0];
      }
      [end, length] = [next, length + more];
    }
    if (end > start) yield { start, end, path };
    start = stop;
    if (heading) path = [...path.filter(({ level }) => level < heading.level), heading];
  }
}

/** Where a chunk may end, no more than `most` characters apart. */
function* boundaries(text: string, blocks: Blocks, start: number, stop: number, most: number): Generator<number> {
  let inRow = text[start] === '|';
  let last = start;
  function* upTo(end: number): Generator<number> {
    while (last < end) {
      last = end - last > most ? blocks.cut(last, last + most) : end;
      yield last;
    }
  }
  for (const { 0: mark, index } of text.slice(start, stop).matchAll(BOUNDARY)) {
    const end = start + index + mark.length;
    const endsLine = mark.endsWith('\n');
    if (endsLine) inRow = text[end] === '|';
    if ((endsLine || !inRow) && !blocks.fenceAround(end)) yield* upTo(end);
  }
  yield* upTo(stop);
}
