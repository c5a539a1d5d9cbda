import type { BlockWriter } from '../../markdown/block-writer.js';
import { escapeInline, escapeText } from '../../markdown/escape.js';
import { pipeTable } from '../../markdown/table.js';

const MAX_TITLE_ROWS = 5;

/** Plain text as the Markdown of one table cell. */
export const cellText = (text: string): string =>
  escapeInline(text.trim().replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? '\n' : ' '))).replaceAll('\n', '<br>');

/** Writes a sheet of plain text as a table, without its empty rows and columns. Titles above the header stay outside. */
export function writeGrid(writer: BlockWriter, grid: readonly (readonly string[])[]): void {
  const filled = (row: readonly string[]) => row.filter((cell) => cell.trim());
  const rows = grid.filter((row) => row.some((cell) => cell.trim()));
  const header = rows.slice(0, MAX_TITLE_ROWS + 1).findIndex((row) => filled(row).length > 1);
  // A lone cell that is not in the first column may head its column.
  const isTitle = (row: readonly string[]) => row[0]?.trim() || filled(rows[header] ?? []).length > 2;
  if (header > 0 && header < rows.length - 1 && rows.slice(0, header).every(isTitle)) {
    for (const title of rows.splice(0, header)) writer.block(escapeText(filled(title).join(' ')));
  }
  const used = new Set<number>();
  for (const row of rows) {
    row.forEach((cell, column) => {
      if (cell.trim()) used.add(column);
    });
  }
  const columns = [...used].sort((a, b) => a - b);
  const cellsOf = (row: readonly string[]) => {
    const cells: string[] = [];
    for (const column of columns) {
      if (column >= row.length) break;
      cells.push(cellText(row[column] ?? ''));
    }
    return cells;
  };
  if (rows.length > 0) writer.block(pipeTable(rows.map(cellsOf)));
}
