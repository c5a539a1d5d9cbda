import { type Hint, hintIndex } from './hints.js';
import type { Layout } from './layout.js';
import { keptLength } from './running-text.js';
import type { ScoredBlock } from './scorer.js';

/** Whether a block is inside an element with one of these hints, other than a wrapper around most of the page. */
function within(...hints: Hint[]): (block: ScoredBlock) => boolean {
  const indexes = hints.map(hintIndex);
  return ({ region }) => indexes.some((index) => (region.hints[index] ?? 0) > 0.65);
}

const inMargin = within('aside', 'promotion', 'notice', 'footer', 'sharing');
const inSignpost = within('navigation', 'related', 'contents');
const inHeader = within('header');
const inComments = within('comments');
const inAftermath = within('comments', 'sharing', 'related');
export const isTeaser = within('promotion', 'sharing', 'related', 'card', 'caption');

const COOKIE_NOTICE =
  /^.{0,40}(?:(?:we|this (?:web)?site) uses? cookies|wir verwenden cookies|nous utilisons des cookies|utilizamos cookies)/i;
const CALL_TO_ACTION =
  /^(?:add to (?:cart|bag|basket)|(?:read|learn|show|view|load) more|read full article|(?:shop|buy|apply) now|loading)\W{0,3}$/i;
const HOME_PAGE = /^\/(?:(?:index|default|home)(?:\.\w+)?)?$/i;
/** A longer list that begins with the home page may be a site map. */
const MAX_MENU_CHARS = 150;

/** Markup says that the block is not content. The scorer may still keep it, but no safeguard does. */
export function isFurniture(block: ScoredBlock, { kind }: Layout): boolean {
  if (block.controlLength === block.length || inMargin(block) || inSignpost(block)) return true;
  return (block.linkLength > 0 && inHeader(block)) || (!kind.forum && inComments(block));
}

/** Drops margins that the scorer is unsure of, cookie notices, breadcrumbs, "Read more", and the comments and teasers after an article. */
export function dropFurniture({ kind, title }: Layout, blocks: readonly ScoredBlock[]): void {
  const article = kind.forum ? undefined : title?.element.closest(({ tag }) => tag === 'article');
  const isLongArticle = article !== undefined && article.textLength - article.linkLength > 1000;
  const isAftermath = (block: ScoredBlock) =>
    isLongArticle && inAftermath(block) && (block.linkLength > block.length / 2 || !article.contains(block.element));
  // Where margins are most of what the scorer kept, their names mislead.
  const trustsMargins = keptLength(blocks.filter(inMargin)) < 0.6 * keptLength(blocks);
  const isAbove = ({ element }: ScoredBlock) => element.index < (title?.element.index ?? 0);
  const isTitleFirst = keptLength(blocks.filter(isAbove)) < 300;
  const isAboutCookies = /cookie|privacy/i.test(title?.text ?? '');

  for (const block of blocks) {
    if (!block.keep || block.whole || block.region.authored) continue;
    const isDoubtful = block.likelihood < 0.8 || isAbove(block);
    const isMargin = trustsMargins && isDoubtful && inMargin(block);
    const isNotice = !isAboutCookies && block.length < 600 && COOKIE_NOTICE.test(block.text);
    const isCallToAction = block.length < 20 && CALL_TO_ACTION.test(block.text);
    const isTrail = isAbove(block) && isTitleFirst && block.linkLength > 0.9 * block.length && block.likelihood < 0.6;
    block.keep = !isMargin && !isNotice && !isTrail && !isCallToAction && !isAftermath(block);
  }
}

/** Beside a short note, a sidebar may be most of the page's text. It is still a sidebar if the note is outside it. */
export function dropSidebars({ title }: Layout, blocks: readonly ScoredBlock[]): void {
  const asideOf = ({ region }: ScoredBlock) => region.hints[hintIndex('aside')];
  const heading = blocks.find((block) => block === title);
  const note = heading && blocks[blocks.indexOf(heading) + 1];
  if (!heading || !note?.keep || note.linkLength === note.length || asideOf(note) !== asideOf(heading)) return;
  for (const block of blocks)
    block.keep &&= block.whole || block.region.authored || asideOf(block) === asideOf(heading) || !asideOf(block);
}

/** Without a title to stand above, an unnamed menu looks like an index. But only a menu begins with the home page. */
export function dropOpeningMenu(blocks: readonly ScoredBlock[]): void {
  const [first] = blocks;
  if (!first || !HOME_PAGE.test(first.target)) return;
  const menu = first.element.tag === 'li' ? (first.element.parent ?? first.element) : first.element;
  const isItem = ({ element }: ScoredBlock) => menu.contains(element);
  const isMenu = menu.textLength <= MAX_MENU_CHARS && menu.linkLength > 0.8 * menu.textLength;
  if (!isMenu || !blocks.some((block) => block.keep && !isItem(block))) return;
  for (const block of blocks) block.keep &&= block.region.authored || !isItem(block);
}

/** Text that repeats is a copy only where the markup says so: for another size of screen, or cloned for a carousel. */
export function dropCopies(blocks: readonly ScoredBlock[]): void {
  if (!blocks.some(({ region }) => region.variant)) return;
  const variants = new Map<string, string>();
  for (const block of blocks.filter(({ keep }) => keep)) {
    const variant = block.region.variant?.className ?? '';
    const first = variants.get(block.text);
    if (first === undefined) variants.set(block.text, variant);
    else block.keep = first === variant;
  }
}
