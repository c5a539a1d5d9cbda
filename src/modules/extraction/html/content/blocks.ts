import { isCodeBlock } from '../render/code-block.js';
import { dataRows } from '../render/data-table.js';
import type { Element } from '../tree/element.js';
import { HEADINGS } from '../tree/tags.js';
import type { Tree } from '../tree/tree-builder.js';
import { isChrome } from './chrome.js';

/** What is kept or left out as one: the text directly in a block element, or a whole table or code listing. */
export interface Block {
  element: Element;
  /** The innermost element around all of the text, such as the link that fills a list item. */
  carrier: Element;
  /** Whether the block is a table or a listing, with everything inside it. */
  whole: boolean;
  text: string;
  length: number;
  linkLength: number;
  /** The length of the text in labels and buttons. */
  controlLength: number;
  /** Where its first link leads, as written. */
  target: string;
  /** The smallest elements around it that hold any other text, a paragraph more, and a screen more. */
  near: Element;
  middle: Element;
  far: Element;
  keep: boolean;
}

/** A table or listing is judged by its start. */
const MAX_SAMPLE_CHARS = 2000;

/** The blocks that have visible text and may be content, in document order. */
export function findBlocks(tree: Tree): Block[] {
  const blocks: Block[] = [];

  const visit = (element: Element, outer: Block, link: Element | undefined, inControl: boolean): void => {
    let block = outer;
    if (element.isBlock && !outer.whole) {
      block = newBlock(element);
      blocks.push(block);
    }
    if (element.ownLength > 0) count(block, element, link, inControl);
    for (const child of element.children) {
      if (typeof child === 'string') {
        if (block.length > 0 && block.text.length < MAX_SAMPLE_CHARS) block.text += child;
      } else if (
        !child.hidden &&
        child.textLength > 0 &&
        !(child.isBlock && !block.whole && isChrome(child, tree.root))
      ) {
        visit(child, block, child.tag === 'a' && child.linkLength > 0 ? child : link, inControl || isControl(child));
      }
    }
  };

  visit(tree.root, newBlock(tree.root), undefined, false);
  const filled = blocks.filter((block) => block.length > 0);
  for (const block of filled) {
    block.text = block.text.trim();
    block.near = widen(block.element, block.length + 1);
    block.middle = widen(block.near, block.length + 300);
    block.far = widen(block.middle, block.length + 1500);
  }
  return filled;
}

function count(block: Block, element: Element, link: Element | undefined, inControl: boolean): void {
  if (!block.whole) block.carrier = block.length === 0 ? element : block.carrier.commonAncestor(element);
  block.length += element.ownLength;
  if (inControl) block.controlLength += element.ownLength;
  if (!link) return;
  block.linkLength += element.ownLength;
  block.target ||= link.attribute('href') ?? '';
}

/** A button that names a tab or a folded section is its heading, not a control. */
function isControl(element: Element): boolean {
  if (element.tag !== 'button') return element.tag === 'label';
  if (element.closest(({ tag }) => HEADINGS.has(tag), 1)) return false;
  return element.attribute('aria-controls') === undefined && element.attribute('role') !== 'tab';
}

function newBlock(element: Element): Block {
  const whole = isCodeBlock(element) || (element.tag === 'table' && dataRows(element) !== undefined);
  return {
    element,
    carrier: element,
    whole,
    text: '',
    length: 0,
    linkLength: 0,
    controlLength: 0,
    target: '',
    near: element,
    middle: element,
    far: element,
    keep: true,
  };
}

const widen = (element: Element, length: number): Element =>
  element.textLength >= length || !element.parent ? element : widen(element.parent, length);
