import { GatewayError } from '../../../../common/gateway-error.js';
import type { AttributeStore } from './attribute-store.js';
import { Element } from './element.js';
import { BLOCKS, HEADINGS, tagSet, UNREAD, VOID } from './tags.js';

export interface Tree {
  root: Element;
  /** Every element in document order, so that a parent comes before its children. */
  elements: readonly Element[];
  byTag(name: string): readonly Element[];
}

export const MAX_OPEN_ELEMENTS = 20_000;
/** Past this depth wrappers, then all elements, hand their content to their parent. Recursion is therefore safe. */
const MAX_WRAPPER_DEPTH = 150;
const MAX_DEPTH = 300;
const STRUCTURE = tagSet('a blockquote code dd dl dt h1 h2 h3 h4 h5 h6 li ol p pre table tbody td th thead tr ul');

const CELL = ['td', 'th'];
const TABLE_PARTS = tagSet('caption table tbody td tfoot th thead tr');
const WEAK_ENDS = tagSet('font form span');
const SECTION_END = { ends: ['tbody', 'thead', 'tfoot', 'tr', 'caption', ...CELL], within: ['table'] };
const CELL_END = { ends: ['caption', ...CELL], within: ['table'] };
const DEFINITION_END = { ends: ['dd', 'dt'], within: ['dl', 'table'] };
/** The open elements that a start tag ends, unless one of `within` was opened after them. */
const IMPLIED_ENDS = new Map(
  Object.entries({
    button: { ends: ['button'], within: ['table'] },
    li: { ends: ['li'], within: ['ul', 'ol', 'menu', 'table'] },
    dd: DEFINITION_END,
    dt: DEFINITION_END,
    option: { ends: ['option'], within: ['select'] },
    td: CELL_END,
    th: CELL_END,
    tr: { ends: ['tr', 'caption', ...CELL], within: ['table'] },
    tbody: SECTION_END,
    thead: SECTION_END,
    tfoot: SECTION_END,
  }),
);

interface Tag {
  name: string;
  isBlock: boolean;
  isVoid: boolean;
  implies: { ends: string[]; within: string[] } | undefined;
  /** Its positions on the stack of open elements, which make every look-up there take constant time. */
  openAt: number[];
  elements: Element[];
}

/** Turns tags into a tree, repairing sloppy markup much as a browser does, in linear time. */
export class TreeBuilder {
  private readonly root: Element;
  private readonly elements: Element[];
  private readonly tags = new Map<string, Tag>();
  private readonly stack: Tag[] = [];
  /** For each open tag, the element that was taking content before it. */
  private readonly outers: Element[] = [];
  private current: Element;
  private firstAttribute = 0;
  private readonly paragraph = this.tag('p');
  private readonly listings = [this.tag('pre'), this.tag('code'), this.tag('xmp'), this.tag('td')];

  constructor(private readonly attributes: AttributeStore) {
    this.root = new Element('#document', true, attributes, 0, undefined, 0);
    this.elements = [this.root];
    this.current = this.root;
  }

  /** Whether white space may be the indentation of code. */
  get keepsSpace(): boolean {
    return this.listings.some(({ openAt }) => openAt.length > 0);
  }

  get inMath(): boolean {
    return this.position('math') >= 0;
  }

  /** Opens an element, with the attributes that the store has gained since the last. */
  open(name: string): void {
    const { attributes, firstAttribute } = this;
    this.firstAttribute = attributes.end;
    const tag = this.tag(name);
    if (name === 'head' || ((name === 'body' || name === 'html') && tag.openAt.length > 0)) return;
    if (name === 'a') this.endLink(tag);
    this.closeImplied(tag);
    const outer = this.current;
    const element = new Element(tag.name, tag.isBlock, attributes, firstAttribute, outer, this.elements.length);
    this.elements.push(element);
    tag.elements.push(element);
    outer.append(element);
    if (name === 'input' && showsValue(element)) outer.append(` ${element.attribute('value') ?? ''} `);
    if (tag.isVoid) return;
    if (this.stack.length >= MAX_OPEN_ELEMENTS) {
      throw new GatewayError('too_large', `The page nests elements more than ${MAX_OPEN_ELEMENTS} deep.`);
    }
    tag.openAt.push(this.stack.length);
    this.stack.push(tag);
    this.outers.push(outer);
    if (takesContent(element)) this.current = element;
  }

  close(name: string): void {
    // What follows a stray `</body>` is still part of the body.
    if (name === 'body' || name === 'html') return;
    if (name === 'br') this.open(name);
    const innermost = this.stack.at(-1);
    if (innermost?.name === name) {
      this.closeFrom(this.stack.length - 1);
      return;
    }
    const position = HEADINGS.has(name) ? this.innermost([...HEADINGS]) : this.position(name);
    if (position < 0 || (name !== 'table' && position < this.position('table'))) return;
    // As in a browser, a misplaced `</span>` or `</form>` does not end the blocks opened after it.
    if (innermost?.isBlock && WEAK_ENDS.has(name)) return;
    this.closeFrom(position);
  }

  text(text: string): void {
    this.current.append(text);
  }

  /** White space beside the edge of a block means nothing, and is most of a page's text nodes. */
  space(): void {
    const before = this.current.children.at(-1) ?? this.current;
    if (typeof before === 'string' || !before.isBlock) this.current.append(' ');
  }

  finish(): Tree {
    this.closeFrom(0);
    this.root.last = this.elements.length - 1;
    return { root: this.root, elements: this.elements, byTag: (name) => this.tags.get(name)?.elements ?? [] };
  }

  /** Links do not nest. Blocks opened within the earlier one stay open, as in a browser, so it becomes a wrapper. */
  private endLink({ openAt }: Tag): void {
    const position = this.position('a');
    if (position <= this.position('table')) return;
    const link = this.outers[position + 1];
    if (link?.tag !== 'a' || this.current.closest((inner) => inner.isBlock || inner === link) === link) {
      this.closeFrom(position);
      return;
    }
    if (link.attribute('href') !== undefined) link.tag = 'span';
    openAt.pop();
    this.stack[position] = this.tag('#ended');
  }

  private closeImplied({ name, isBlock, implies }: Tag): void {
    if (implies) {
      const boundary = this.innermost(implies.within);
      for (const ended of implies.ends) if (this.position(ended) > boundary) this.closeFrom(this.position(ended));
    }
    if (!isBlock || name === 'noscript' || (TABLE_PARTS.has(name) && name !== 'table')) return;
    const paragraph = this.paragraph.openAt.at(-1) ?? -1;
    if (paragraph >= 0 && paragraph > this.innermost(['table', 'button', 'noscript', 'template'])) {
      this.closeFrom(paragraph);
    }
    if (HEADINGS.has(name) && HEADINGS.has(this.current.tag)) this.close(this.current.tag);
  }

  private closeFrom(position: number): void {
    while (this.stack.length > position) {
      this.stack.pop()?.openAt.pop();
      this.current.last = this.elements.length - 1;
      this.current = this.outers.pop() ?? this.root;
    }
  }

  private position(name: string): number {
    return this.tags.get(name)?.openAt.at(-1) ?? -1;
  }

  private innermost(names: readonly string[]): number {
    return names.reduce((deepest, name) => Math.max(deepest, this.position(name)), -1);
  }

  private tag(name: string): Tag {
    let tag = this.tags.get(name);
    if (!tag) {
      const implies = IMPLIED_ENDS.get(name);
      tag = { name, isBlock: BLOCKS.has(name), isVoid: VOID.has(name), implies, openAt: [], elements: [] };
      this.tags.set(name, tag);
    }
    return tag;
  }
}

function takesContent(element: Element): boolean {
  if (element.depth <= MAX_WRAPPER_DEPTH) return true;
  if (UNREAD.has(element.tag)) return element.depth <= MAX_DEPTH + 1;
  const mayHide = element.attribute('hidden') !== undefined || /none|hidden/.test(element.attribute('style') ?? '');
  return element.depth <= MAX_DEPTH && (mayHide || STRUCTURE.has(element.tag));
}

/** A record shown as a form has its data in fields that cannot be edited. */
function showsValue(input: Element): boolean {
  const isLocked = input.attribute('readonly') !== undefined || input.attribute('disabled') !== undefined;
  const isShown =
    input.attribute('hidden') === undefined &&
    !/none|hidden|sr-only/.test(`${input.className} ${input.attribute('style')}`);
  return isLocked && isShown && /^(?:text|number|date|email|tel)$/i.test(input.attribute('type') ?? 'text');
}
