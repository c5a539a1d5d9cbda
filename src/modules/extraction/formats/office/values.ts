import type { XmlNode } from '../parts/xml-tree.js';

export const settingOf = (node: XmlNode | undefined, name: string, ...rest: string[]): string | undefined =>
  node?.child(name, ...rest)?.attribute('val');

export const indexBy = (nodes: XmlNode[], attribute: string): Map<string | undefined, XmlNode> =>
  new Map(nodes.map((node) => [node.attribute(attribute), node]));

/** Office has three spellings for each truth value. */
export const flagOf = (value: string | undefined, otherwise = false): boolean =>
  value ? /^(?:1|true|on)$/.test(value) : otherwise;
