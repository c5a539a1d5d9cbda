import type { Row } from './rows.js';
import { runsOf } from './runs.js';
import type { Span } from './spans.js';

/** A line of running text, or a table's cells. */
export type Block = Span | string[][];

interface Column {
  left: number;
  right: number;
}

/** Rows further apart than this many font sizes belong to different tables. */
const MAX_ROW_GAP = 5;
const MAX_COLUMNS = 100;

/** Runs of rows whose cells line up become tables, and everything else lines. */
export function blocksOf(rows: readonly Row[]): Block[] {
  const runs = runsOf(rows, (run, row, at) => follows(run, row) && isTabular(rows, at) && isTabular(rows, at - 1));
  return runs.flatMap(arrange);
}

function follows(run: readonly Row[], row: Row): boolean {
  const [before, above] = [run.at(-2), run.at(-1)];
  if (!above || row.top <= above.top) return false;
  const size = row.cells[0]?.size ?? 0;
  const gap = row.top - above.bottom;
  // A wider gap with other columns after it starts another table.
  const isBreak =
    before && gap > Math.max(size, above.top - before.bottom) * 2 && row.cells.length !== above.cells.length;
  return gap < size * MAX_ROW_GAP && !isBreak;
}

/** A row with one cell counts if it stands between rows with several, and is no wider than their first or last. */
function isTabular(rows: readonly Row[], index: number): boolean {
  const [above = [], own = [], below = []] = [-1, 0, 1].map((step) => rows[index + step]?.cells);
  const [cell] = own;
  if (own.length !== 1 || !cell) return true;
  const overlapped = (cells: Span[]) => cells.filter((other) => overlap(cell, other) > 0).length;
  return above.length > 1 && above.length === below.length && overlapped(above) === 1 && overlapped(below) === 1;
}

function arrange(run: Row[]): Block[] {
  const columns = run.length > 1 ? columnsOf(run) : [];
  if (columns.length < 2 || columns.length > MAX_COLUMNS) return run.flatMap(asLine);
  const grid = run.map(({ cells }) => {
    const placed = columns.map((): Span[] => []);
    for (const cell of cells) {
      const overlaps = columns.map((column) => overlap(cell, column));
      placed[overlaps.indexOf(Math.max(...overlaps))]?.push(cell);
    }
    return placed;
  });
  const stacks = columns.map((_column, index) => grid.flatMap((row) => row[index] ?? []));
  if (stacks.every(isProse)) return stacks.flat();
  return [grid.map((row) => row.map((cells) => cells.map(({ text }) => text).join(' ')))];
}

/** Positive where they overlap, and otherwise the distance between them, negated. */
const overlap = (a: Column, b: Column) => Math.min(a.right, b.right) - Math.max(a.left, b.left);

/** The fullest rows set the columns. A cell that spans several sets none. */
function columnsOf(run: readonly Row[]): Column[] {
  const columns: Column[] = [];
  const fullest = run.toSorted((a, b) => b.cells.length - a.cells.length);
  let aligned = 0;
  for (const { cells } of fullest) {
    const hits = cells.map((cell) => columns.filter((column) => overlap(cell, column) > 0));
    const own = new Set(hits.flatMap((found) => (found.length === 1 ? found : [])));
    if (own.size >= 2 && own.size >= cells.length * 0.7) aligned++;
    cells.forEach(({ left, right }, index) => {
      const [column, second] = hits[index] ?? [];
      if (!column) columns.push({ left, right });
      else if (!second && own.size === cells.length) {
        Object.assign(column, { left: Math.min(column.left, left), right: Math.max(column.right, right) });
      }
    });
    if (columns.length > MAX_COLUMNS) return [];
  }
  return aligned >= (run.length - 1) / 2 ? columns.sort((a, b) => a.left - b.left) : [];
}

/** Some producers draw a page's columns line by line across. Their lines are long, and run on in mid-sentence. */
export function isProse(lines: readonly Span[]): boolean {
  const width = lines.reduce((widest, { left, right }) => Math.max(widest, right - left), 0);
  const full = lines.filter(({ left, right, size }) => right - left > Math.max(width * 0.7, size * 9));
  const runOn = lines.filter(({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text));
  return lines.length > 2 && full.length >= lines.length * 0.6 && runOn.length >= lines.length * 0.3;
}

function asLine({ cells }: Row): Span[] {
  const [first, second] = cells;
  if (!first || !second) return cells;
  return [
    { ...first, text: cells.map(({ text }) => text).join(' '), right: (cells.at(-1) ?? second).right, isRow: true },
  ];
}
