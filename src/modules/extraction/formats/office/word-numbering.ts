import type { XmlNode } from '../parts/xml-tree.js';
import { indexBy, settingOf } from './values.js';

const LEVELS = 9;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

/** Counts numbered paragraphs as Word does: the numbers that a text refers to are stored nowhere. */
export class WordNumbering {
  private readonly lists: Map<string | undefined, XmlNode>;
  private readonly definitions: Map<string | undefined, XmlNode>;
  private readonly counts = new Map<XmlNode, number[]>();
  private readonly restarted = new Set<XmlNode>();

  constructor(numbering: XmlNode) {
    this.lists = indexBy(numbering.all('num'), 'numId');
    this.definitions = indexBy(numbering.all('abstractNum'), 'abstractNumId');
  }

  /** The next label, such as `2.1` or `(a)`. It is empty for a bullet, and missing outside a list. */
  next(listId: string | undefined, level: number): string | undefined {
    const list = listId === undefined ? undefined : this.lists.get(listId);
    const definition = list && this.definitions.get(settingOf(list, 'abstractNumId'));
    if (!list || !definition || !(level >= 0 && level < LEVELS)) return undefined;
    const at = (parent: XmlNode, name: string, depth: number) =>
      parent.children.find((node) => node.name === name && node.attribute('ilvl') === String(depth));
    const rule = (depth: number) => at(list, 'lvlOverride', depth)?.child('lvl') ?? at(definition, 'lvl', depth);
    const start = (depth: number) => Number(settingOf(rule(depth), 'start') ?? 1);

    const counts = this.counts.get(definition)?.slice(0, level + 1) ?? [];
    const restart = at(list, 'lvlOverride', level)?.child('startOverride');
    const count = counts[level];
    counts[level] = count === undefined ? start(level) : count + 1;
    if (restart && !this.restarted.has(restart)) {
      this.restarted.add(restart);
      counts[level] = Number(restart.attribute('val'));
    }
    this.counts.set(definition, counts);

    if (settingOf(rule(level), 'numFmt') === 'bullet') return '';
    const label = (settingOf(rule(level), 'lvlText') ?? '').slice(0, 100).replace(/%([1-9])/g, (_match, digit) => {
      const depth = Number(digit) - 1;
      return spell(counts[depth] ?? start(depth), settingOf(rule(depth), 'numFmt') ?? '');
    });
    return label.trim() || undefined;
  }
}

function spell(count: number, style: string): string {
  if (!/Roman|Letter/.test(style) || !(count >= 1 && count < 4000)) return String(count);
  let text = '';
  let rest = count;
  if (style.endsWith('Letter')) text = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  else {
    for (const [letters, value] of ROMAN) {
      text += letters.repeat(Math.floor(rest / value));
      rest %= value;
    }
  }
  return style.startsWith('upper') ? text.toUpperCase() : text;
}
