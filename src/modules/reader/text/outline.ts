import { abridge } from '../../../common/one-line.js';
import type { Heading } from '../../extraction/extraction.types.js';
import type { Budget } from './budget.js';

const BRIEF_HEADING_CHARS = 100;

const lineOf = ({ level, text, offset }: Heading, maxChars: number) =>
  `${'#'.repeat(level)} ${abridge(text, maxChars)} (start=${offset})`;

/** One line for each heading, with the `start` that reads on from there. */
export function outlineOf(headings: readonly Heading[]): string {
  return headings.map((heading) => lineOf(heading, Number.POSITIVE_INFINITY)).join('\n');
}

function linesWithin(headings: readonly Heading[], budget: Budget): string[] {
  const lines: string[] = [];
  let left = budget.amount;
  for (const heading of headings) {
    const line = lineOf(heading, BRIEF_HEADING_CHARS);
    left -= budget.cost(`${line}\n`);
    if (left < 0) break;
    lines.push(line);
  }
  return lines;
}

/** As much of the outline as fits. The deepest levels go first, then the end, for which `…` stands. */
export function briefOutline(headings: readonly Heading[], budget: Budget): string {
  const room = budget.with(budget.amount - budget.cost('…'));
  for (let shown = headings; shown.length > 0; ) {
    const lines = linesWithin(shown, room);
    if (lines.length === shown.length) return lines.join('\n');
    const deepest = shown.reduce((most, { level }) => Math.max(most, level), 0);
    const upper = shown.filter(({ level }) => level < deepest);
    if (upper.length < 3) return lines.length > 0 ? `${lines.join('\n')}\n…` : '';
    shown = upper;
  }
  return '';
}
