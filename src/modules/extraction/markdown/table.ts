export interface SpanningCell {
  /** One line of inline Markdown. */
  text: string;
  columns: number;
  rows: number;
}

/** A longer cell is written once, however far it spans. */
const MAX_REPEATED_CHARS = 120;

/** How many cells may be made up for spans and padding, so that the output stays proportional to the input. */
const fillerBudget = (rows: readonly (readonly unknown[])[]): number =>
  rows.reduce((budget, row) => budget + 4 * row.length, 2000);

/** A GitHub-flavoured table. Cells are single lines of inline Markdown, and the first row is the header. */
export function pipeTable(rows: readonly (readonly string[])[]): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) return '';
  const padded = width * rows.length <= fillerBudget(rows);
  const lines = rows.map((row, index) => {
    let line = '|';
    for (const cell of row) line += ` ${cell.includes('|') ? cell.replaceAll('|', '\\|') : cell} |`;
    if (index === 0) return `${line}${'  |'.repeat(width - row.length)}\n|${' --- |'.repeat(width)}`;
    return padded ? line + '  |'.repeat(width - row.length) : line;
  });
  return lines.join('\n');
}

/** Markdown has no spans, so a spanning cell is repeated in each place it covers and every row reads on its own. */
export function expandSpans(rows: readonly (readonly SpanningCell[])[]): string[][] {
  const grid = rows.map((): (string | undefined)[] => []);
  let budget = fillerBudget(rows);
  rows.forEach((cells, top) => {
    const line = grid[top] ?? [];
    let left = 0;
    for (const { text, columns, rows: height } of cells) {
      while (line[left] !== undefined) left++;
      const bottom = Math.min(top + height, rows.length);
      const cost = (bottom - top) * (left + columns) - left - 1;
      if (cost > 0 && cost <= budget) {
        budget -= cost;
        const isBanner = cells.length === 1 && left === 0 && columns > 1;
        const copy = isBanner || text.length > MAX_REPEATED_CHARS ? '' : text;
        for (const covered of grid.slice(top, bottom)) {
          for (let column = left; column < left + columns; column++) covered[column] ??= copy;
        }
      }
      line[left] = text;
    }
  });
  return grid.map((line) => [...line].map((cell) => cell ?? ''));
}
