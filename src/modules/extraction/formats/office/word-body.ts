import { BlockWriter } from '../../markdown/block-writer.js';
import { escapeInline } from '../../markdown/escape.js';
import { expandSpans, pipeTable, type SpanningCell } from '../../markdown/table.js';
import type { XmlNode } from '../parts/xml-tree.js';
import { ListWriter } from './list-writer.js';
import type { Relations } from './package.js';
import { indexBy, settingOf } from './values.js';
import type { WordNumbering } from './word-numbering.js';
import { WordText } from './word-text.js';

const MAX_STYLE_ANCESTORS = 10;

/** Writes Word's paragraphs and tables as Markdown. */
export class WordBody {
  readonly writer = new BlockWriter();
  private readonly list = new ListWriter(this.writer);
  private readonly styles: Map<string | undefined, XmlNode>;

  constructor(
    styles: XmlNode,
    private readonly numbering: WordNumbering,
    private readonly relations: Relations,
  ) {
    this.styles = indexBy(styles.all('style'), 'styleId');
  }

  write(node: XmlNode): void {
    if (node.name === 'p') this.paragraph(node);
    else if (node.name === 'tbl') this.table(node);
    else for (const child of node.children) this.write(child);
  }

  /** Ends any open list, and writes a block of finished Markdown. */
  block(markdown: string): void {
    this.list.end();
    if (markdown) this.writer.block(markdown);
  }

  /** Everything inside a cell or a note, as one line. */
  flatten(container: XmlNode, relations = this.relations): string {
    const lines = container.all('p').flatMap((paragraph) => {
      const { label } = this.roleOf(paragraph);
      const { markdown, boxes } = new WordText(paragraph, relations, true);
      return [
        label && markdown ? `${escapeInline(label)} ${markdown}` : markdown,
        ...boxes.map((box) => this.flatten(box, relations)),
      ];
    });
    return lines.filter(Boolean).join('\n').replaceAll('\n', '<br>');
  }

  private paragraph(node: XmlNode): void {
    const { heading, label, level } = this.roleOf(node);
    const { markdown, plain, boxes } = new WordText(node, this.relations, !heading);
    const prefix = label ? `${label} ` : '';
    if (markdown && !heading && label !== undefined) {
      const isMarker = /^\d{1,9}[.)]$/.test(label);
      this.list.item(level, isMarker ? prefix : '- ', isMarker ? markdown : escapeInline(prefix) + markdown);
    } else if (markdown) {
      this.list.end();
      const anchors = node.all('bookmarkStart').flatMap((bookmark) => bookmark.attribute('name') ?? []);
      if (heading) this.writer.heading(heading, escapeInline(prefix) + markdown, prefix + plain.trim(), anchors);
      else this.writer.paragraph(markdown);
    }
    for (const box of boxes) this.write(box);
  }

  /** Style ids are translated, but the names of built-in styles are always English. */
  private roleOf(paragraph: XmlNode) {
    const chain = [paragraph];
    let id = settingOf(paragraph, 'pPr', 'pStyle');
    const ownId = id;
    while (id !== undefined && chain.length <= MAX_STYLE_ANCESTORS) {
      const style = this.styles.get(id);
      if (style) chain.push(style);
      id = settingOf(style, 'basedOn');
    }
    const inherited = (...path: string[]) => chain.map((node) => settingOf(node, 'pPr', ...path)).find(Boolean);
    const name = settingOf(chain[1], 'name') ?? ownId ?? '';
    const named = /^title$/i.test(name) ? '1' : /^heading ?([1-9])$/i.exec(name)?.[1];
    const outline = named ? Number(named) : Number(inherited('outlineLvl') ?? 9) + 1;
    const level = Number(inherited('numPr', 'ilvl') ?? 0);
    const heading = outline >= 1 && outline <= 9 ? Math.min(outline, 6) : 0;
    return { heading, level, label: this.numbering.next(inherited('numPr', 'numId'), level) };
  }

  private table(table: XmlNode): void {
    const rows = table.all('tr').filter((row) => !row.child('trPr', 'del'));
    // A lone cell is a frame around ordinary content.
    const cells = table.all('tc');
    if (cells.length === 1 && cells[0]) {
      this.write(cells[0]);
      return;
    }
    const above = new Map<number, SpanningCell>();
    const grid = rows.map((row) => {
      let column = Number(settingOf(row, 'trPr', 'gridBefore')) || 0;
      const line: SpanningCell[] = column > 0 ? [{ text: '', columns: column, rows: 1 }] : [];
      for (const node of row.all('tc')) {
        const columns = Math.max(1, Number(settingOf(node, 'tcPr', 'gridSpan')) || 1);
        const merge = node.child('tcPr', 'vMerge');
        const origin = merge && merge.attribute('val') !== 'restart' ? above.get(column) : undefined;
        if (origin) origin.rows++;
        else {
          const cell = { text: this.flatten(node), columns, rows: 1 };
          above.set(column, cell);
          line.push(cell);
        }
        column += columns;
      }
      return line;
    });
    this.block(pipeTable(expandSpans(grid)));
  }
}
