import { DomUtils, parseDocument } from 'htmlparser2';
import { convertHtml } from '../../html/convert-html.js';
import { BlockWriter } from '../../markdown/block-writer.js';
import { escapeDestination, escapeLabel, escapeText } from '../../markdown/escape.js';
import type { Converted } from '../format.js';
import { webUrl } from './web-url.js';
import { parseXml, type XmlNode } from './xml-tree.js';

/** Atom's inline XHTML, which is wrapped so that it reaches the HTML converter in one piece. */
const INLINE_XHTML = /(<(content|summary|title)\s[^<>]*type=["']xhtml["'][^<>]*(?<!\/)>)([\s\S]*?)(<\/\2>|$)/g;

/** RSS or Atom, with a heading for each entry. Gives nothing if there is no entry. */
export function convertFeed(xml: string, url: string): Converted | undefined {
  const wrapped = xml.replace(INLINE_XHTML, (_whole, open, _name, body: string, close) => {
    return `${open}${body.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}${close}`;
  });
  const root = parseXml(wrapped);
  const entries = root.all(root.name === 'feed' ? 'entry' : 'item');
  if (entries.length === 0) return undefined;
  const channel = root.child('channel') ?? root;
  const title = titleOf(channel);
  const writer = new BlockWriter();
  if (title) writer.plainHeading(1, title);
  writeBody(writer, first(channel, 'description', 'subtitle'), url);
  for (const entry of entries) writeEntry(writer, entry, url);
  return { markdown: writer.toString(), headings: writer.headings, title, language: textOf(channel, 'language') };
}

function writeEntry(writer: BlockWriter, entry: XmlNode, base: string): void {
  const title = titleOf(entry) || 'Untitled';
  const alternate = entry.children.find(
    (node) => node.name === 'link' && node.attribute('href') && (node.attribute('rel') ?? 'alternate') === 'alternate',
  );
  const link = webUrl(textOf(entry, 'link') ?? alternate?.attribute('href'), base);
  writer.heading(2, link ? `[${escapeLabel(title)}](${escapeDestination(link)})` : escapeText(title), title);
  const author = entry.child('author', 'name')?.text ?? textOf(entry, 'creator', 'author');
  const byline = [textOf(entry, 'pubDate', 'published', 'updated', 'date'), author].filter(Boolean).join(', ');
  if (byline) writer.block(escapeText(byline));
  writeBody(writer, first(entry, 'encoded', 'content', 'description', 'summary'), link ?? base);
  const enclosure = webUrl(entry.child('enclosure')?.attribute('url'), base);
  if (enclosure) writer.block(`[Attachment](${escapeDestination(enclosure)})`);
}

function writeBody(writer: BlockWriter, node: XmlNode | undefined, url: string): void {
  if (!node) return;
  const isHtml = /html/.test(node.attribute('type') ?? '') || /^(?:encoded|description)$/.test(node.name);
  // An entry's own headings go below the entry's.
  const html = node.text.replace(/(<\/?h)[12](?=[\s>])/gi, '$13');
  const markdown = isHtml ? convertHtml(html, { url, view: 'full' }).markdown : escapeText(node.text);
  if (markdown) writer.block(markdown);
}

function titleOf(parent: XmlNode): string {
  const node = first(parent, 'title');
  const isHtml = /html/.test(node?.attribute('type') ?? '');
  const text = node && isHtml ? DomUtils.textContent(parseDocument(node.text.slice(0, 2000))) : node?.text;
  return text?.replace(/\s+/g, ' ').trim() ?? '';
}

const first = (parent: XmlNode, ...names: string[]): XmlNode | undefined =>
  names.flatMap((name) => parent.children.filter((node) => node.name === name && node.text.trim()))[0];

const textOf = (parent: XmlNode, ...names: string[]): string | undefined => first(parent, ...names)?.text.trim();
