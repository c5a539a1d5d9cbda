import { fencedCode } from '../markdown/code.js';
import type { Format } from './format.js';
import { convertFeed } from './parts/feed.js';
import { readText } from './parts/read-text.js';

const DECLARATION_WITHIN_BYTES = 1024;
const LONG_LINE = /^.{1000,}/gm;

export const xml: Format = {
  name: 'an XML file',
  types: /[/+]xml$/,
  extensions: /^(?:xml|rss|atom|svg|xsd|wsdl)$/,
  resembles: ({ head }) => /^\s*<(?:\?xml|rss|feed)\s/.test(head),
  convert(source) {
    const text = readText(source, DECLARATION_WITHIN_BYTES);
    const root = /<(?:\w+:)?(\w+)[\s>]/.exec(source.head)?.[1] ?? '';
    const feed = /^(?:rss|feed|RDF)$/.test(root) ? convertFeed(text, source.request.url) : undefined;
    if (feed) return feed;
    // Names and attributes carry the meaning of other XML, so it stays as it is, in lines that can be paged.
    const lines = text.replace(LONG_LINE, (line) => line.replace(/(<\/[\w:.-]+>|\/>)(?=<\w)/g, '$1\n'));
    return { markdown: text && fencedCode(lines, 'xml') };
  },
};
