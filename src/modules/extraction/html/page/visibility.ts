import type { Element } from '../tree/element.js';
import { UNREAD } from '../tree/tags.js';
import type { Tree } from '../tree/tree-builder.js';
import { foldedHeadings, isSwitchedOff } from './accordions.js';
import { hidesElement, hidesText, namesHiddenByStyleSheets } from './style-sheets.js';

const HIDING_CLASS =
  /(?:^|\s)(?:hidden|hide|d-none|is-hidden|invisible|sr-only|visually-?hidden|screen-reader-(?:text|only)|element-invisible|ms-hidden|assistive|aok-hidden)(?:\s|$)/;
/** Utility classes such as `md:block` show the element again on a desktop screen. */
const SHOWN_WHEN_WIDE = /(?:sm|md|lg|xl):(?:block|flex|grid|inline|table|contents)|d-(?:sm|md|lg|xl)-(?!none)/;
const COLLAPSED =
  /tab-?(?:pane|content|item|body)|tabs?[-_]+(?:pane|content)|tabbed|accordion|collaps|expand|spoiler|toggle|faq|answer|read-?more/i;
const OVERLAY = /modal|dialog|popup|menu|nav|cookie|consent/i;
/** Decoration beside headings and code: permalinks, edit links, copy buttons and icon-font ligatures. */
const ORNAMENT =
  /(?:^|\s)(?:headerlink|hash-link|header-anchor|mw-editsection|mw-cite-backlink|mw-jump-link|footnote-back\w*|backrefs|copybtn|material-(?:icons|symbols)[\w-]*|katex-html|MathJax_Preview)(?:\s|$)/;
/** A quick first test, which every class in the two lists above passes. */
const MAY_HIDE = /hid|none|only|invisible|reader|assistive|link|anchor|mw-|back|copy|material|katex|MathJax/;
/** A shorter `noscript` asks for scripts. A longer one holds the content, as on Discourse. */
const MAX_NOTICE_LENGTH = 400;

/** Marks what a reader cannot see, and measures the rest. What a click would reveal counts as visible. */
export function markVisibility(tree: Tree, rendered: boolean): void {
  const isHidden = hidingTest(tree);
  const { elements } = tree;
  for (let index = elements.length - 1; index >= 0; index--) {
    const element = elements[index];
    if (!element) continue;
    element.hidden = UNREAD.has(element.tag);
    if (element.hidden) continue;
    for (const child of element.children) if (typeof child === 'string') element.ownLength += readingLength(child);
    element.textLength += element.ownLength;
    if (element.tag === 'a' && element.attribute('href') !== undefined) element.linkLength = element.textLength;
    element.hidden =
      element.tag === 'noscript' ? rendered || element.textLength < MAX_NOTICE_LENGTH : isHidden(element);
    if (element.hidden || !element.parent) continue;
    element.parent.textLength += element.textLength;
    element.parent.linkLength += element.linkLength;
  }
  for (const element of elements) if (element.parent?.hidden) element.hidden = true;
}

function hidingTest(tree: Tree): (element: Element) => boolean {
  const hiddenNames = namesHiddenByStyleSheets(tree);
  let controlled: Set<string> | undefined;
  let headings: Map<Element, Element> | undefined;

  const hasHidingClass = (className: string): boolean =>
    (MAY_HIDE.test(className) &&
      ((HIDING_CLASS.test(className) && !SHOWN_WHEN_WIDE.test(className)) || ORNAMENT.test(className))) ||
    (hiddenNames.size > 0 && className.split(/\s+/).some((name) => hiddenNames.has(`.${name}`)));

  const isOutOfSight = (element: Element): boolean => {
    const style = element.attribute('style');
    return (
      element.attribute('hidden') !== undefined ||
      (style !== undefined && (hidesElement(style) || (element.last === element.index && hidesText(style)))) ||
      (element.className !== '' && hasHidingClass(element.className)) ||
      (element.id !== '' && hiddenNames.size > 0 && hiddenNames.has(`#${element.id}`))
    );
  };

  const followsFoldedHeading = (element: Element): boolean => {
    headings ??= foldedHeadings(tree);
    const heading = headings.get(element);
    return !!heading && !isOutOfSight(heading) && (isSwitchedOff(element) || !isOutOfSight(element));
  };

  const opensOnClick = (element: Element): boolean => {
    if (element.attribute('role') === 'tabpanel' || element.attribute('hidden') === 'until-found') return true;
    if (!element.isBlock || OVERLAY.test(element.names)) return false;
    const isFolded = COLLAPSED.test(`${element.names} ${element.parent?.className}`) || /panel/i.test(element.names);
    if (isFolded || followsFoldedHeading(element)) return true;
    controlled ??= controlledIds(tree);
    return controlled.has(element.id);
  };

  return (element) => {
    if (element.tag === 'template') return element.attribute('shadowrootmode') === undefined;
    if (element.tag === 'dialog') return element.attribute('open') === undefined;
    const hides = isOutOfSight(element);
    if (element.textLength === 0) return hides;
    element.folded = (hides || element.attribute('aria-hidden') === 'true') && opensOnClick(element);
    return hides && !element.folded && !awaitsScripts(element);
  };
}

function controlledIds(tree: Tree): Set<string> {
  const ids = [...tree.byTag('button'), ...tree.byTag('a')].flatMap(
    (control) => control.attribute('aria-controls') || [],
  );
  return new Set(ids);
}

/** Whole pages are hidden until their scripts have loaded, and React streams content in hidden `S:n` elements. */
function awaitsScripts(element: Element): boolean {
  const { tag, id } = element;
  if (tag === 'body' || tag === 'html' || tag === 'main' || /^S:\w+$/.test(id)) return true;
  if (element.textLength < 500 || OVERLAY.test(element.names)) return false;
  if (element.find((inner) => inner.tag === 'h1' || inner.tag === 'main')) return true;
  return (
    element.textLength > 2000 && element.linkLength > 0 && !!element.find(({ tag }) => tag === 'h2' || tag === 'h3')
  );
}

/** By UTF-16 unit. White space says nothing, and Chinese, Japanese or Korean about as much as three letters. */
const READING_LENGTHS = new Uint8Array(0x10000).fill(1, 33).fill(3, 0x2e80, 0xd800);
for (const space of [0xa0, 0x200b]) READING_LENGTHS[space] = 0;

export function readingLength(text: string): number {
  let length = 0;
  for (let at = 0, end = text.length; at < end; at++) length += READING_LENGTHS[text.charCodeAt(at)] as number;
  return length;
}
