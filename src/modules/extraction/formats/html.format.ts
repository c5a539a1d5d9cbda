import type { Extraction } from '../extraction.types.js';
import { convertHtml } from '../html/convert-html.js';
import { BlockWriter } from '../markdown/block-writer.js';
import type { Format } from './format.js';
import { refuseIfGarbled } from './parts/read-text.js';

/** The standard says 1,024, but real pages put scripts before their `meta` element. */
export const CHARSET_WITHIN_BYTES = 16_384;
const PROLOGUE = /^(?:\s|<\?xml[^>]*>|<!--(?:(?!-->)[\s\S])*-->)*/;
const PAGE_START = /^<(?:!doctype\s+html|html|head|body)[\s>]/i;
const FRAGMENT_START = /^\s*<(?:meta|script|style|title|div|p|h[1-6]|ul|table|form|main|article)[\s>]/i;

export const isWholePage = (head: string): boolean => PAGE_START.test(head.replace(PROLOGUE, ''));

export const html: Format = {
  name: 'a web page',
  types: /^(?:text\/html|application\/xhtml\+xml)$/,
  extensions: /^x?html?$/,
  resembles: ({ head }) => FRAGMENT_START.test(head),
  hasViews: true,
  convert(source) {
    const { view, selector } = source.request;
    const page = convertHtml(source.text(CHARSET_WITHIN_BYTES), source.request);
    refuseIfGarbled(page.markdown);
    return view === 'main' && !selector ? titled(page) : page;
  },
};

/** Old pages often have no heading, and say what they are only in their title. */
function titled(page: Extraction): Extraction {
  const { title, headings, markdown } = page;
  if (!title || !markdown || headings.length > 0 || markdown.includes(title)) return page;
  const writer = new BlockWriter();
  writer.plainHeading(1, title);
  writer.block(markdown);
  return { ...page, markdown: writer.toString(), headings: writer.headings };
}
