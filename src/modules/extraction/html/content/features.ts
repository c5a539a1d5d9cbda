import type { Element } from '../tree/element.js';
import { HEADINGS } from '../tree/tags.js';
import { FeatureTable } from './feature-table.js';
import { HINTS, hintIndex } from './hints.js';
import type { Layout } from './layout.js';
import { PRICE, scale } from './page-kind.js';
import { type Region, shareOutside } from './regions.js';
import { leadWords, wordShare } from './words.js';

/** Blocks that agree for this long count as repeats. */
const OPENING_CHARS = 150;
const SENTENCE_END = /[.!?:。！？]["”)]?$/;
const HINT_NAMES = HINTS.map((hint) => `in ${hint}`);
const COMMENTS = hintIndex('comments');
const CUT_SHORT = /(?:\.\.\.|…)\]?$/;

const linkShare = (element: Element): number => element.linkLength / element.textLength;

/** For each block, how many begin as it does. */
function countRepeats(blocks: Layout['blocks']): { count: number }[] {
  const tallies = new Map<string, { count: number }>();
  return blocks.map(({ text }) => {
    const opening = text.slice(0, OPENING_CHARS);
    const tally = tallies.get(opening) ?? { count: 0 };
    if (tally.count++ === 0) tallies.set(opening, tally);
    return tally;
  });
}

/** Describes each block in numbers, from its text, its markup and its place on the page. */
export function describeBlocks(
  { tree: { root }, blocks, kind, title, lead, subject }: Layout,
  regions: readonly Region[],
  textWeights: ReadonlyMap<string, number>,
): FeatureTable {
  const table = new FeatureTable(blocks.length);
  const pageFeatures = Object.entries(kind).map(([key, value]) => ({ name: `page ${key}`, value }));
  const keywords = new Set(subject.toLowerCase().match(/[a-z]{4,}/g));
  const repeats = countRepeats(blocks);

  let offset = 0;
  let sinceTitle = -1;
  let section = { element: root, cue: 0 };
  table.extend(blocks, (block, at) => {
    const { element, length, text } = block;
    const region = regions[at] as Region;
    const words = leadWords(block);
    let [cue, onTopic] = [0, 0];
    for (const word of words) {
      cue += textWeights.get(word) ?? 0;
      if (word.length > 3 && keywords.has(word)) onTopic++;
    }
    cue *= wordShare(block, words);
    const { near, middle, far } = block;
    const isHeading = HEADINGS.has(element.tag);
    if (isHeading && block.linkLength === 0 && element.tag < 'h4') section = { element: middle, cue };
    if (block === title) sinceTitle = 0;
    const ending = text.slice(-4);
    table.add('length', scale(length));
    table.add('long', +(length > 100));
    table.add('links', block.linkLength / length);
    table.add('controls', block.controlLength / length);
    table.add('title', +(block === title));
    table.add('heading', +isHeading);
    table.add('paragraph', +(element.tag === 'p'));
    table.add('item', +(element.tag === 'li'));
    table.add('whole', +block.whole);
    table.add('unstyled', +(element.className === ''));
    table.add('sentence', +SENTENCE_END.test(ending));
    table.add('cutShort', +CUT_SHORT.test(ending));
    table.add('price', +(length < 80 && PRICE.test(text)));
    table.add('localLink', +block.target.startsWith('#'));
    table.add('repeated', 1 - 1 / (repeats[at]?.count ?? 1));
    table.add('nearLinks', linkShare(near));
    table.add('middleLinks', linkShare(middle));
    table.add('farLinks', linkShare(far));
    table.add('nearLength', scale(near.textLength));
    table.add('middleDepth', scale(element.depth - middle.depth) * 3);
    table.add('farDepth', scale(element.depth - far.depth) * 3);
    table.add('position', offset / root.textLength);
    table.add('beforeTitle', +(title !== undefined && sinceTitle < 0));
    table.add('sinceTitle', scale(Math.max(0, sinceTitle)));
    table.add('besideTitle', title ? shareOutside(element.commonAncestor(title.element), root) : 0);
    table.add('besideLead', lead ? shareOutside(element.commonAncestor(lead.element), root) : 0);
    table.add('onTopic', Math.min(3, onTopic) / 3);
    table.add('post', kind.forum * (region.hints[COMMENTS] ?? 0));
    table.add(
      'commentOnArticle',
      Math.max(kind.article, kind.dated) * (1 - kind.forum) * (region.hints[COMMENTS] ?? 0),
    );
    table.add('textCue', cue);
    table.add('sectionCue', section.element.contains(element) ? section.cue : 0);
    table.add('nameScore', region.nameScore / 2);
    table.add('worstName', region.worstName);
    for (let hint = 0; hint < HINT_NAMES.length; hint++) table.add(HINT_NAMES[hint] ?? '', region.hints[hint] ?? 0);
    for (const { name, value } of pageFeatures) table.add(name, value);
    offset += length;
    if (sinceTitle >= 0) sinceTitle += length;
  });
  return table;
}
