import type { Heading } from '../../extraction/extraction.types.js';
import type { Blocks } from '../text/blocks.js';
import type { Span } from '../text/sections.js';
import { boundaries } from './boundaries.js';
import { tableHeads } from './table-heads.js';
import { withoutLinkTargets } from './words.js';

export interface Chunk {
  start: number;
  end: number;
  /** The headings above it, outermost first. The chunks of one section share the same array. */
  path: readonly Heading[];
  /** The head of its table, if it begins with a later row of one. */
  head: string;
}

/** About two sentences. Twice as much finds one answer in a hundred fewer, and half as much no more. */
const USUAL_CHARS = 250;
/** A huge page gets larger chunks rather than more of them. */
const MANY_CHUNKS = 2000;
/** A longer sentence, table row or listing is cut. */
export const MAX_CHUNK_CHARS = 800;
/** With its underline, if text follows. */
const HEADING_LINE = /^[^\n]*\n(?:[-=]+\n)?\n*(?= *\S)/;

/** Cuts a span into runs of whole sentences, rows or listings, of at most `most` characters and under one heading. */
export function* chunksOf(text: string, blocks: Blocks, span: Span, most: number): Generator<Chunk> {
  const usual = Math.max(USUAL_CHARS, (span.end - span.start) / MANY_CHUNKS);
  const headAt = tableHeads(text);
  let path: Heading[] = [];
  let start = span.start;
  for (const heading of [...span.headings, undefined]) {
    const stop = heading?.offset ?? span.end;
    // The path stands for the heading's line, unless that is all that the section has.
    if (path.length > 0) start += HEADING_LINE.exec(text.slice(start, stop))?.[0].length ?? 0;
    let [end, length] = [start, 0];
    for (const next of boundaries(text, blocks, start, stop, most)) {
      const more = withoutLinkTargets(text.slice(end, next)).length;
      // A short line takes the next with it, but the rest of a paragraph or listing does not.
      const isRest = (text[start - 1] ?? '\n') !== '\n' || blocks.fenceAround(start) !== undefined;
      const endsLine = text[end - 1] === '\n' && (length > 0.4 * usual || isRest);
      const isFull = next - start > most || (length + more > usual && length > 0.2 * usual);
      if (end > start && (endsLine || isFull)) {
        yield { start, end, path, head: headAt(start) };
        [start, length] = [end, 0];
      }
      [end, length] = [next, length + more];
    }
    if (end > start) yield { start, end, path, head: headAt(start) };
    start = stop;
    if (heading) path = [...path.filter(({ level }) => level < heading.level), heading];
  }
}
