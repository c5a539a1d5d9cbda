import { expandSpans, pipeTable } from '../../markdown/table.js';
import type { Element } from '../tree/element.js';
import { tagSet } from '../tree/tags.js';
import { isLineNumbers } from './code-block.js';

const MAX_COLUMN_SPAN = 100;
/** With no header to say otherwise, a cell this long holds a page's text rather than a value. */
const MAX_VALUE_LENGTH = 1000;
const LAYOUT_TAGS = tagSet('table pre nav blockquote h1 h2');

const isCell = ({ tag }: Element): boolean => tag === 'td' || tag === 'th';

/** The visible cells of each of the table's own rows, or undefined if the table only lays out the page. */
export function dataRows(table: Element): Element[][] | undefined {
  if (/^(?:presentation|none)$/.test(table.attribute('role') ?? '')) return undefined;
  const rows = rowsOf([table]);
  const [first] = rows;
  if (!first || first.some(isLineNumbers)) return undefined;
  const inCells = rows.reduce((sum, row) => row.reduce((length, cell) => length + cell.textLength, sum), 0);
  const caption = table.elements.find(({ tag }) => tag === 'caption');
  if (inCells + (caption?.textLength ?? 0) < table.textLength) return undefined;

  const hasHeader = rows.some((row) => row.some((cell) => cell.tag === 'th' || cell.parent?.parent?.tag === 'thead'));
  if (!rows.some((row) => row.length > 1)) {
    return hasHeader && rows.length > 1 && !rows.some((row) => row.some(holdsLayout)) ? rows : undefined;
  }
  if (hasHeader) return rows;
  return rows.length > 1 && !rows.some((row) => row.some(holdsLayout)) ? rows : undefined;
}

/** The visible cells of each row in the given tables or parts of tables. */
export function rowsOf(parts: readonly Element[]): Element[][] {
  const rows: Element[][] = [];
  for (const part of parts) collectRows(part, rows);
  return rows;
}

function collectRows(parent: Element, rows: Element[][]): void {
  let cells: Element[] = [];
  for (const child of parent.children) {
    if (typeof child === 'string' || child.hidden || child.tag === 'table') continue;
    if (isCell(child)) {
      if (cells.length === 0) rows.push(cells);
      cells.push(child);
    } else {
      cells = [];
      collectRows(child, rows);
    }
  }
}

function holdsLayout(cell: Element): boolean {
  if (cell.textLength > MAX_VALUE_LENGTH) return true;
  if (cell.last === cell.index) return false;
  return cell.elements.filter(({ tag }) => tag === 'p').length > 3 || !!cell.find(({ tag }) => LAYOUT_TAGS.has(tag));
}

export function tableMarkdown(rows: readonly Element[][], cellMarkdown: (cell: Element) => string): string {
  const grid = expandSpans(
    rows.map((row) =>
      row.map((cell) => ({
        text: cellMarkdown(cell),
        columns: Math.min(cell.number('colspan') || 1, MAX_COLUMN_SPAN),
        rows: (cell.number('rowspan') ?? 1) || rows.length,
      })),
    ),
  );
  const headerRows = countHeaderRows(rows);
  const body = grid.slice(headerRows).filter((row) => row.some(Boolean));
  const header = mergeHeader(grid.slice(0, headerRows));
  return body.length > 0 || header.some(Boolean) ? pipeTable([header, ...body]) : '';
}

/** The first row serves as the header, unless it pairs a label with a value. A header with spans takes more rows. */
function countHeaderRows(rows: readonly Element[][]): number {
  const isHeader = (row: Element[] = []) =>
    row.length > 0 &&
    row.every((cell) => cell.tag === 'th' || cell.textLength === 0 || cell.parent?.parent?.tag === 'thead');
  if (!isHeader(rows[0])) return rows[0]?.[0]?.tag === 'th' ? 0 : 1;
  let count = 1;
  while (count < 4 && count < rows.length - 1 && isHeader(rows[count]) && (rows[count]?.length ?? 0) > 1) count++;
  return count;
}

/** Markdown has one header row, so "2026" above "Q1" becomes "2026 Q1". */
function mergeHeader(rows: readonly string[][]): string[] {
  if (rows.length < 2) return rows[0] ?? [];
  const width = Math.max(0, ...rows.map((row) => row.length));
  return Array.from({ length: width }, (_, column) =>
    [...new Set(rows.map((row) => row[column]).filter(Boolean))].join(' '),
  );
}
