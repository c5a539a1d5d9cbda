import { isNextLine, MAX_CELL_LINES } from './rows.js';
import { runsOf } from './runs.js';
import type { Span } from './spans.js';
import { isProse } from './tables.js';

const MIN_SCATTERED_ROWS = 3;

/**
 * Drawing order is reading order, except that report writers draw a table in any order. The cells of such a table
 * are put back in rows. Running text is never moved, so columns of prose stay apart.
 */
export function inReadingOrder(spans: readonly Span[]): readonly Span[] {
  const drawn = new Map(spans.map((span, index) => [span, index]));
  const loose = stacksOf(spans).flatMap((stack) => (isProse(stack) ? [] : stack));
  const lines = linesOf(loose);
  const isScattered = (line: Span[]) => {
    const order = line.map((span) => drawn.get(span) ?? 0);
    const steps = order.slice(1).map((at, index) => at - (order[index] ?? 0));
    const hasFigure = line.some(({ text }) => /^\P{L}*\d\P{L}*$/u.test(text.slice(0, 40)));
    // A short step may only pass the wrapped lines of a cell, but figures do not wrap.
    if (hasFigure && steps.length > 0 && steps.every((step) => step > 2)) return true;
    return (hasFigure || line.length > 2) && steps.some((step) => step < 0 || step > MAX_CELL_LINES);
  };
  const flags = lines.map(isScattered);
  const count = flags.filter(Boolean).length;
  let [first, last] = [flags.indexOf(true), flags.lastIndexOf(true)];
  if (count < MIN_SCATTERED_ROWS || count < (last - first + 1) * 0.4) return spans;
  // The rows at either end may happen to be drawn in order.
  while ((lines[first - 1]?.length ?? 0) > 2) first--;
  while ((lines[last + 1]?.length ?? 0) > 2) last++;
  const table = lines.slice(first, last + 1);

  const cells = new Set(table.flat());
  const top = table[0]?.[0]?.y ?? 0;
  const start = spans.findIndex((span) => cells.has(span));
  const comesFirst = (span: Span, index: number) => index < start || span.y < top;
  const before = spans.filter((span, index) => !cells.has(span) && comesFirst(span, index));
  const after = spans.filter((span, index) => !cells.has(span) && !comesFirst(span, index));
  return [...before, ...cells, ...after];
}

/** Runs of spans that were drawn one under the other. */
function stacksOf(spans: readonly Span[]): Span[][] {
  return runsOf(spans, (stack, span) => isNextLine(stack.at(-1) ?? span, span));
}

/** Spans by baseline, from top to bottom and left to right. */
function linesOf(spans: readonly Span[]): Span[][] {
  const downwards = spans.toSorted((a, b) => a.y - b.y);
  const lines = runsOf(downwards, ([first], span) => span.y - (first ?? span).y < span.size * 0.4);
  return lines.map((line) => line.sort((a, b) => a.left - b.left));
}
