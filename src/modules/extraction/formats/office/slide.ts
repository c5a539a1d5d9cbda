import type { BlockWriter } from '../../markdown/block-writer.js';
import { escapeText } from '../../markdown/escape.js';
import { InlineBuilder } from '../../markdown/inline-builder.js';
import { pipeTable } from '../../markdown/table.js';
import type { Archive } from '../parts/archive.js';
import { cellText, writeGrid } from '../parts/grid.js';
import { parseXml, type XmlNode } from '../parts/xml-tree.js';
import { ListWriter } from './list-writer.js';
import { linkOf, type Relations } from './package.js';
import { flagOf } from './values.js';

const MAX_CHART_POINTS = 10_000;

/** The part that a shape plays in its layout, such as `title`. A placeholder with no type holds content. */
export function roleOf(shape: XmlNode): string {
  const placeholder = shape.child('nvSpPr', 'nvPr', 'ph');
  return placeholder ? (placeholder.attribute('type') ?? 'obj') : '';
}

export const plainTextOf = (node: XmlNode): string =>
  node
    .all('p')
    .map(({ children }) => children.map((run) => (run.name === 'br' ? '\n' : (run.child('t')?.text ?? ''))).join(''))
    .join('\n')
    .trim();

/** Writes the shapes of one slide in their stored order, which is the order a screen reader takes. */
export class SlideWriter {
  constructor(
    private readonly writer: BlockWriter,
    private readonly archive: Archive,
    private readonly relations: Relations,
    private readonly title: XmlNode | undefined,
  ) {}

  write(node: XmlNode): void {
    if (node === this.title || node.name === 'Fallback') return;
    if (node.name === 'sp') this.shape(node);
    else if (node.name === 'tbl') this.table(node);
    else if (node.name === 'chart') this.chart(this.related(node.prefixed('id')));
    else if (node.name === 'relIds') this.shape(this.related(node.prefixed('dm')));
    else if (node.name === 'pic') {
      const description = node.child('nvPicPr', 'cNvPr')?.attribute('descr');
      if (description) this.writer.block(escapeText(`(Image: ${description})`));
    } else for (const child of node.children) this.write(child);
  }

  private related(id: string | undefined): XmlNode {
    return parseXml(this.archive.text(this.relations.get(id)?.target ?? ''));
  }

  private shape(shape: XmlNode): void {
    const role = roleOf(shape);
    if (/^(?:sldNum|dt|ftr)$/.test(role)) return;
    const list = new ListWriter(this.writer);
    let counts: number[] = [];
    for (const paragraph of shape.all('p')) {
      const text = this.inline(paragraph);
      if (!text) continue;
      const style = paragraph.child('pPr');
      const level = Math.max(0, Math.min(8, Number(style?.attribute('lvl')) || 0));
      const numbered = style?.child('buAutoNum');
      counts = counts.slice(0, numbered ? level + 1 : level);
      if (numbered) {
        counts[level] = (counts[level] ?? (Number(numbered.attribute('startAt')) || 1) - 1) + 1;
        list.item(level, `${counts[level]}. `, text);
      } else if (style?.child('buChar') || (/^(?:obj|body)$/.test(role) && !style?.child('buNone'))) {
        list.item(level, '- ', text);
      } else {
        list.end();
        this.writer.paragraph(text);
      }
    }
    list.end();
  }

  private inline(paragraph: XmlNode): string {
    const inline = new InlineBuilder();
    for (const run of paragraph.children) {
      if (run.name === 'br') inline.lineBreak();
      const url = linkOf(this.relations, run.child('rPr', 'hlinkClick'));
      if (url) inline.openLink(url);
      for (const { text } of run.all('t')) inline.text(text);
      if (url) inline.close();
    }
    return inline.take();
  }

  private table(table: XmlNode): void {
    const rows: string[][] = [];
    for (const row of table.all('tr')) {
      const above = rows.at(-1);
      const textOf = (cell: XmlNode, column: number) =>
        flagOf(cell.attribute('vMerge')) ? (above?.[column] ?? '') : cellText(plainTextOf(cell));
      rows.push(row.all('tc').map(textOf));
    }
    if (rows.length > 0) this.writer.block(pipeTable(rows));
  }

  /** A chart stores the values that it shows, and they make a table. */
  private chart(chart: XmlNode): void {
    const title = chart.child('chart', 'title');
    this.writer.block(escapeText(title ? `Chart: ${plainTextOf(title)}` : 'Chart:'));
    const series = chart.all('ser');
    const rows = [['Category', ...series.map((one) => one.child('tx')?.all('v')[0]?.text ?? 'Value')]];
    const columns = [
      series[0]?.child('cat') ?? series[0]?.child('xVal'),
      ...series.map((one) => one.child('val') ?? one.child('yVal')),
    ];
    columns.forEach((values, column) => {
      for (const point of values?.all('pt') ?? []) {
        const row = Number(point.attribute('idx')) + 1;
        if (!(row > 0 && row <= MAX_CHART_POINTS)) continue;
        rows[row] ??= [];
        rows[row][column] ??= point.child('v')?.text ?? '';
      }
    });
    writeGrid(this.writer, rows);
  }
}
