import type { AttributeStore } from './attribute-store.js';
import { UNREAD } from './tags.js';

export type Node = Element | string;

const NO_CHILDREN: Node[] = [];

/** A lean element: attributes are decoded only when asked for, and later passes note their findings on it. */
export class Element {
  children: Node[] = NO_CHILDREN;
  readonly depth: number = 0;
  readonly className: string;
  readonly id: string;
  private readonly attributesEnd: number;
  /** The index of the last element inside this one. */
  last = 0;
  /** A reader of the page does not see it. */
  hidden = false;
  /** It is out of sight until a click opens it, and so counts as visible. */
  folded = false;
  /** Visible characters inside it, white space aside. */
  textLength = 0;
  /** The part of `textLength` that is directly in it. */
  ownLength = 0;
  /** The part of `textLength` that is inside links. */
  linkLength = 0;
  /** Left out of the output, with everything inside it. */
  dropped = false;
  /** Its own text is left out of the output, though blocks inside it may stay. */
  muted = false;

  constructor(
    public tag: string,
    readonly isBlock: boolean,
    private readonly attributes: AttributeStore,
    /** Its attributes are those from this position in the store to the store's present end. */
    private readonly firstAttribute: number,
    readonly parent: Element | undefined,
    /** The position in document order. */
    readonly index: number,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.last = index;
    this.attributesEnd = attributes.end;
    this.className = this.attribute('class') ?? '';
    this.id = this.attribute('id') ?? '';
  }

  append(node: Node): void {
    // Most elements have one child, and pushing onto an empty array would reserve room for seventeen.
    if (this.children === NO_CHILDREN) this.children = [node];
    else this.children.push(node);
  }

  attribute(name: string): string | undefined {
    return this.attributes.get(this.firstAttribute, this.attributesEnd, name);
  }

  /** An attribute that holds a whole number. */
  number(name: string): number | undefined {
    const digits = /^\s*(\d{1,8})(?!\d)/.exec(this.attribute(name) ?? '')?.[1];
    return digits ? Number(digits) : undefined;
  }

  /** The class and the id, in which patterns look for an element's purpose. */
  get names(): string {
    return this.id ? `${this.className} ${this.id}` : this.className;
  }

  get elements(): Element[] {
    return this.children.filter((child) => typeof child !== 'string');
  }

  contains(other: Element): boolean {
    return other.index >= this.index && other.index <= this.last;
  }

  commonAncestor(other: Element): Element {
    return this.contains(other) || !this.parent ? this : this.parent.commonAncestor(other);
  }

  /** This element or the nearest of its ancestors that passes the test, at most `levels` up. */
  closest(test: (element: Element) => boolean, levels = Number.POSITIVE_INFINITY): Element | undefined {
    if (test(this)) return this;
    return levels > 0 ? this.parent?.closest(test, levels - 1) : undefined;
  }

  /** The first element inside this one that passes the test. */
  find(test: (element: Element) => boolean): Element | undefined {
    for (const child of this.children) {
      if (typeof child === 'string') continue;
      const found = test(child) ? child : child.find(test);
      if (found) return found;
    }
    return undefined;
  }

  /** All text inside it as written, seen or not. */
  get source(): string {
    let text = '';
    for (const child of this.children) text += typeof child === 'string' ? child : child.source;
    return text;
  }

  /** The visible text on one line. */
  get text(): string {
    return collapseSpace(visibleText(this));
  }
}

export const collapseSpace = (text: string): string => text.replace(/[\s\u200b]+/g, ' ').trim();

function visibleText(element: Element): string {
  let text = '';
  for (const child of element.children) {
    if (typeof child === 'string') text += child;
    else if (child.hidden || UNREAD.has(child.tag)) continue;
    else text += child.isBlock || child.tag === 'br' ? ` ${visibleText(child)} ` : visibleText(child);
  }
  return text;
}
