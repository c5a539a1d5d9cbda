import type { Element } from '../tree/element.js';
import { HEADINGS } from '../tree/tags.js';
import type { Tree } from '../tree/tree-builder.js';

/** An accordion's panel need not be named by its button: it may just come next. Gives each such panel's heading. */
export function foldedHeadings(tree: Tree): Map<Element, Element> {
  const buttons = new Map<Element, Element>();
  for (const heading of [...HEADINGS].flatMap((tag) => tree.byTag(tag))) {
    const button = heading.find((inner) => inner.attribute('aria-expanded') === 'false');
    if (button && (button.attribute('aria-haspopup') ?? 'false') === 'false') buttons.set(heading, button);
  }
  const headings = new Map<Element, Element>();
  for (const parent of new Set(Array.from(buttons.keys(), (heading) => heading.parent))) {
    const siblings = parent?.children.filter((child) => typeof child !== 'string' || child.trim()) ?? [];
    siblings.forEach((heading, at) => {
      const next = siblings[at + 1];
      if (typeof heading === 'string' || typeof next !== 'object') return;
      const button = buttons.get(heading);
      if (button && (button.attribute('aria-controls') || next.id) === next.id) headings.set(next, heading);
    });
  }
  return headings;
}

/** Hidden as a script hides what it will show again, and not by being made tiny or moved off the screen. */
export const isSwitchedOff = (element: Element): boolean =>
  element.attribute('hidden') !== undefined ||
  /display\s*:\s*none/i.test(element.attribute('style') ?? '') ||
  /(?:^|\s)(?:hidden|hide|d-none|is-hidden)(?:\s|$)/.test(element.className);
