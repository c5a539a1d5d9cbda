import type { Element } from '../tree/element.js';
import { HEADINGS } from '../tree/tags.js';

const COOKIE_NOTICE = /cookie-?(?:banner|notice|consent|bar|law)|consent-?banner|onetrust/i;
const FOLDED = /tab|accordion|collaps|expand|toggle|faq|answer|panel|slide|content/i;
/** Deeper than this, a `header` belongs to a card or a post and not to the site. */
const MAX_BANNER_DEPTH = 5;

/** The site's menus, banner and footer, dialogs and cookie notices are never content, so they need no scoring. */
export function isChrome(element: Element, root: Element): boolean {
  const { tag } = element;
  if (tag === 'body' || tag === 'html') return false;
  const role = element.attribute('role');
  if (role === 'dialog' || role === 'alertdialog') return !element.find((inner) => inner.tag === 'main');
  if (tag === 'nav' || role === 'navigation') return isMenu(element) && !holdsPage(element);
  if (tag === 'header' || role === 'banner') return isBanner(element) && isMinor(element, root);
  if (tag === 'footer' || role === 'contentinfo') return !element.closest(isText) && isMinor(element, root);
  if (element.attribute('aria-hidden') === 'true' && !element.folded) {
    return !FOLDED.test(element.names) && isMinor(element, root);
  }
  return COOKIE_NOTICE.test(tag === 'div' ? element.names : element.className) && !holdsPage(element);
}

/** On an index page, the links are the content. */
function isMenu(element: Element): boolean {
  const text = element.closest(isText);
  return element.linkLength > element.textLength / 2 && !(text && element.textLength > text.textLength / 2);
}

const isBanner = (element: Element): boolean =>
  element.depth <= MAX_BANNER_DEPTH &&
  !element.closest((outer) => isText(outer) || outer.tag === 'section') &&
  !element.find(({ tag }) => HEADINGS.has(tag));

const isText = ({ tag }: Element): boolean => tag === 'main' || tag === 'article' || tag === 'blockquote';

const isMinor = (element: Element, root: Element): boolean =>
  element.textLength - element.linkLength <= Math.max(200, (root.textLength - root.linkLength) / 2) &&
  !holdsPage(element);

/** An unclosed or loosely named wrapper may hold the whole page. */
const holdsPage = (element: Element): boolean =>
  element.find((inner) => inner.tag === 'main' || (inner.tag === 'h1' && inner.linkLength === 0)) !== undefined;
