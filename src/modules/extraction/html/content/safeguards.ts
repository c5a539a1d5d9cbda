import type { Element } from '../tree/element.js';
import { HEADINGS, tagSet } from '../tree/tags.js';
import { dropCopies, dropFurniture, dropOpeningMenu, dropSidebars, isFurniture } from './furniture.js';
import { keepInsets, keepTextBoxes } from './insets.js';
import type { Layout } from './layout.js';
import { closeGaps, keepAllPosts, keepRunningText, keptLength } from './running-text.js';
import type { ScoredBlock } from './scorer.js';

/** With less prose than this, a page is a short note or an index. */
const LITTLE_PROSE = 600;
const FIELDS = tagSet('input select textarea');
const ATTACHMENT = /\.(?:pdf|docx?|xlsx?|pptx?|csv)(?:$|[?#])/i;

const isAttachment = ({ target, length, likelihood }: ScoredBlock) =>
  length < 150 && likelihood > 0.05 && ATTACHMENT.test(target);
const isPlainText = ({ length, linkLength, controlLength }: ScoredBlock) => linkLength + controlLength < length / 4;

/** The scorer learned from public sites. These rules hold on any page, an intranet's too, and overrule it. */
export function applySafeguards(layout: Layout, scored: readonly ScoredBlock[]): void {
  const candidates = scored.filter((block) => !isFurniture(block, layout));
  for (const block of candidates) block.keep ||= block.region.authored || (block.whole && block.likelihood > 0.05);
  for (const block of scored) {
    // Code stays even in a margin, where API references set their examples. So do the comments on a wiki page.
    block.keep ||= block.element.tag === 'pre' ? block.likelihood > 0.05 : block.region.authored && isPlainText(block);
  }
  keepPlainPage(layout, candidates);
  keepRunningText(candidates);
  keepInsets(candidates);
  closeGaps(candidates);
  for (const block of candidates) block.keep ||= isAttachment(block);
  if (layout.kind.forum) keepAllPosts(candidates);
  dropFurniture(layout, scored);
  if (!layout.title) dropOpeningMenu(scored);
  if (keptLength(scored) < LITTLE_PROSE) dropSidebars(layout, scored);
  keepTextBoxes(layout, scored);
  keepSubtitle(layout, candidates);
  keepHeadings(layout, scored);
  dropCopies(scored);
}

/** A short page has too little for the scorer to go by, and one with no links at all is a bare document. */
function keepPlainPage({ tree, title }: Layout, blocks: readonly ScoredBlock[]): void {
  const main = tree.byTag('main').find((element) => element.textLength > 0 && !element.hidden);
  const isMenu = ({ element, linkLength }: ScoredBlock) =>
    linkLength > 0 && element.index < (title?.element.index ?? 0);
  const inside = blocks.filter((block) => (main ? main.contains(block.element) : !isMenu(block)));
  const prose = inside.reduce((sum, { length, linkLength }) => sum + (length > 60 ? length - linkLength : 0), 0);
  if (prose < LITTLE_PROSE || tree.root.linkLength === 0) for (const block of inside) block.keep = true;
}

/** A paragraph that shares a small header with the title says what the page is about, as a manual page's NAME does. */
function keepSubtitle({ title }: Layout, blocks: readonly ScoredBlock[]): void {
  const header = title?.element.parent;
  if (!title || !header || header.textLength > 300) return;
  for (const block of blocks) {
    const { element, length, linkLength } = block;
    block.keep ||=
      element.tag === 'p' &&
      length > 35 &&
      !linkLength &&
      element.index > title.element.index &&
      header.contains(element);
  }
}

/** The title stays, unless it is the site's logo, and so does a heading or a label over kept text. */
function keepHeadings(layout: Layout, blocks: readonly ScoredBlock[]): void {
  let next: ScoredBlock | undefined;
  for (const block of blocks.toReversed()) {
    const { element, linkLength } = block;
    if (block === layout.title)
      block.keep ||= linkLength === 0 || !isFurniture(block, layout) || element.id.includes('title');
    else if (next?.keep) block.keep ||= isHeading(element) ? !isFurniture(block, layout) : isLabel(block, next);
    next = block;
  }
}

const isHeading = (element: Element): boolean =>
  HEADINGS.has(element.tag) ||
  element.tag === 'summary' ||
  element.tag === 'dt' ||
  element.attribute('role') === 'heading';

/** Of a value that is shown as text, and not of a field to fill in. */
const isLabel = ({ carrier, element }: ScoredBlock, next: ScoredBlock): boolean =>
  carrier.tag === 'label' && element.contains(next.element) && !element.find(({ tag }) => FIELDS.has(tag));
