import type { Heading } from '../../extraction/extraction.types.js';
import type { Blocks } from '../text/blocks.js';
import type { Span } from '../text/sections.js';

export interface Chunk {
  start: number;
  end: number;
  /** The headings above it, outermost first. The chunks of one section share the same array. */
  path: readonly Heading[];
}

/** Cuts a span into chunks of at most `size` characters, none of which crosses a heading. */
export function* chunksOf(blocks: Blocks, span: Span, size: number): Generator<Chunk> {
  let path: Heading[] = [];
  let start = span.start;
  for (const heading of [...span.headings, undefined]) {
    const stop = heading?.offset ?? span.end;
    while (start < stop) {
      const end = start + size >= stop ? stop : blocks.cut(start, start + size);
      yield { start, end, path };
      start = end;
    }
    if (heading) path = [...path.filter(({ level }) => level < heading.level), heading];
  }
}

/** A chunk's text without its heading's line, which its path stands for. */
export function bodyOf(text: string, { start, end, path }: Chunk): string {
  const whole = text.slice(start, end);
  return path.at(-1)?.offset === start ? whole.replace(/^[^\n]*\n+(?=\S| +\S)/, '') : whole;
}
