import { GatewayError } from '../../../../common/gateway-error.js';
import { parseXml, type XmlNode } from '../parts/xml-tree.js';
import { showNumber } from './cell-number.js';
import { linkOf, type Relations } from './package.js';
import { flagOf } from './values.js';

const MAX_CELLS = 5_000_000;
const MAX_MERGED_CELLS = 100_000;

export interface Workbook {
  strings: string[];
  formats: string[];
  from1904: boolean;
}

/** Plain or rich text, without its phonetic guide. */
export const stringOf = (item: XmlNode): string =>
  item.children
    .map((node) => (node.name === 'r' ? node.child('t')?.text : node.name === 't' ? node.text : ''))
    .join('')
    .replace(/_x([\dA-F]{4})_/g, (_match, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** `B3` is row 3 and column 1. */
function place(reference = ''): { row: number; column: number } | undefined {
  const [, letters, row] = /^([A-Z]{1,3})(\d+)$/.exec(reference) ?? [];
  if (!letters) return undefined;
  return {
    row: Number(row),
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
  };
}

function valueIn(cell: XmlNode, { strings, formats, from1904 }: Workbook): string {
  const { t: type = 'n', s: style = 0 } = cell.attributes;
  const inline = cell.child('is');
  if (inline) return stringOf(inline);
  const stored = cell.child('v')?.text;
  if (!stored) {
    // A formula is never calculated here. One that was saved without a result is shown as written.
    const formula = type === 'n' ? cell.child('f')?.text : '';
    return formula ? `=${formula}` : '';
  }
  if (type === 's') return strings[Number(stored)] ?? '';
  if (type === 'b') return flagOf(stored) ? 'TRUE' : 'FALSE';
  return type === 'n' ? showNumber(stored, formats[Number(style)] ?? '', from1904) : stored;
}

/** The text of a sheet's cells, by row and column. */
export function readWorksheet(xml: string, workbook: Workbook, relations: Relations): string[][] {
  const rows = new Map<number, string[]>();
  let number = 0;
  let size = 0;
  const sheet = parseXml(xml, (node) => {
    if (node.name !== 'row') return false;
    number = Number(node.attributes.r ?? number + 1);
    const cells: string[] = [];
    let column = -1;
    for (const cell of node.children) {
      column = place(cell.attributes.r)?.column ?? column + 1;
      const value = valueIn(cell, workbook);
      if (value) cells[column] = value;
    }
    size += cells.length;
    if (size > MAX_CELLS)
      throw new GatewayError('too_large', `A sheet has over ${MAX_CELLS} cells. Try a smaller export.`);
    if (cells.length > 0) rows.set(number, cells);
    return true;
  });
  for (const link of sheet.all('hyperlink')) {
    const { row = 0, column = 0 } = place(link.attributes.ref) ?? {};
    const cells = rows.get(row);
    const url = linkOf(relations, link);
    if (url && cells?.[column] && !url.includes(cells[column])) cells[column] += ` (${url})`;
  }
  fillMerged(rows, sheet.all('mergeCell'));
  return [...rows.values()];
}

/** A cell merged downwards belongs to each of its rows. */
function fillMerged(rows: Map<number, string[]>, merges: XmlNode[]): void {
  let budget = MAX_MERGED_CELLS;
  for (const { attributes } of merges) {
    const [from, to] = (attributes.ref ?? '').split(':').map((corner) => place(corner));
    const value = from && rows.get(from.row)?.[from.column];
    if (!value || !to) continue;
    for (let row = from.row + 1; row <= to.row && budget-- > 0; row++) {
      const cells = rows.get(row);
      if (cells) cells[from.column] ??= value;
    }
  }
}
