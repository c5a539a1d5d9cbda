import { type Emphasis, InlineBuilder } from '../../markdown/inline-builder.js';
import type { XmlNode } from '../parts/xml-tree.js';
import { linkOf, type Relations } from './package.js';
import { flagOf } from './values.js';

const EMPHASES = Object.entries<Emphasis>({ b: '**', i: '*', strike: '~~' });
/** Properties, tracked deletions, the second copy of a drawing, and phonetic guides. */
const SKIPPED = new Set(['pPr', 'rPr', 'del', 'moveFrom', 'Fallback', 'rt']);
const CHARACTERS = new Map(Object.entries({ tab: ' ', ptab: ' ', noBreakHyphen: '-' }));

const isOn = (flag: XmlNode | undefined) => flag !== undefined && flagOf(flag.attribute('val'), true);

/** The inline content of one Word paragraph. */
export class WordText {
  readonly markdown: string;
  /** The text boxes anchored in it. */
  readonly boxes: XmlNode[] = [];
  plain = '';
  private readonly inline = new InlineBuilder();
  private inFieldLink = false;

  constructor(
    paragraph: XmlNode,
    private readonly relations: Relations,
    private readonly emphasis: boolean,
  ) {
    this.walk(paragraph);
    this.markdown = this.inline.take();
  }

  private walk(parent: XmlNode): void {
    for (const node of parent.children) {
      const { name } = node;
      if (SKIPPED.has(name)) continue;
      if (name === 't' || CHARACTERS.has(name)) this.text(CHARACTERS.get(name) ?? node.text);
      else if (name === 'r') this.run(node);
      else if (name === 'br' || name === 'cr') {
        this.inline.lineBreak();
        this.plain += ' ';
      } else if (name === 'hyperlink') {
        const url = linkOf(this.relations, node);
        const opened = url !== undefined && this.inline.openLink(url);
        this.walk(node);
        if (opened) this.inline.close();
      } else if (/^(?:foot|end)noteReference$/.test(name)) this.inline.markup(noteLabel(node));
      else if (name === 'docPr' && node.attribute('descr')) this.inline.text(` (Image: ${node.attribute('descr')}) `);
      else if (name === 'txbxContent') this.boxes.push(node);
      else if (name === 'f') this.fraction(node);
      else {
        if (name === 'sup' || name === 'sub') this.text(node.children.length === 0 ? '' : name === 'sup' ? '^' : '_');
        this.walk(node);
      }
    }
  }

  private run(run: XmlNode): void {
    const style = run.child('rPr');
    if (isOn(style?.child('vanish'))) return;
    // Older files and pasted text hold their links as fields.
    const field = /HYPERLINK\s+"(https?:[^"]+)"/.exec(run.child('instrText')?.text ?? '')?.[1];
    if (field) this.inFieldLink ||= this.inline.openLink(field);
    if (this.inFieldLink && run.child('fldChar')?.attribute('fldCharType') === 'end') {
      this.inline.close();
      this.inFieldLink = false;
    }
    const opened = EMPHASES.filter(
      ([flag, marker]) => this.emphasis && isOn(style?.child(flag)) && this.inline.openEmphasis(marker),
    );
    this.walk(run);
    for (const _ of opened) this.inline.close();
  }

  private fraction(node: XmlNode): void {
    for (const part of node.children) {
      if (part.name !== 'num' && part.name !== 'den') continue;
      this.text(part.name === 'num' ? '(' : '/(');
      this.walk(part);
      this.text(')');
    }
  }

  private text(text: string): void {
    this.inline.text(text);
    this.plain += text;
  }
}

/** The same for a note and for the reference to it. Footnotes and endnotes count separately. */
export const noteLabel = (node: XmlNode): string =>
  `[^${node.name.startsWith('end') ? 'e' : ''}${Number(node.attribute('id'))}]`;
