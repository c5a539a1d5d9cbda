import { GatewayError } from '../../../common/gateway-error.js';
import { BlockWriter } from '../markdown/block-writer.js';
import { escapeDestination } from '../markdown/escape.js';
import type { Converted, Format } from './format.js';
import { openPdf, type Pdf } from './pdf/open-pdf.js';
import { inReadingOrder } from './pdf/reading-order.js';
import { rowsOf } from './pdf/rows.js';
import { type Span, spansOf } from './pdf/spans.js';
import { blocksOf } from './pdf/tables.js';
import { bodySizeOf, writePage } from './pdf/write-page.js';
import { isPdf } from './signatures.js';

const MAX_PAGES = 1000;

interface Page {
  spans: Span[];
  links: string[];
}

export const pdf: Format = {
  name: 'a PDF file',
  signature: ({ magic }) => isPdf(magic),
  async convert({ bytes, request }) {
    const document = await openPdf(bytes);
    try {
      const pages: Page[] = [];
      while (pages.length < Math.min(document.numPages, MAX_PAGES)) {
        pages.push(await readPage(document, pages.length + 1, request.view === 'links'));
      }
      return { ...(await propertiesOf(document)), ...write(pages, document.numPages) };
    } finally {
      await document.destroy();
    }
  },
};

async function readPage(document: Pdf, number: number, withLinks: boolean): Promise<Page> {
  const page = await document.getPage(number);
  const { items } = await page.getTextContent();
  const annotations: { url?: string }[] = withLinks ? await page.getAnnotations() : [];
  page.cleanup();
  return { spans: spansOf(items.filter((item) => 'str' in item)), links: annotations.flatMap(({ url }) => url ?? []) };
}

function write(pages: Page[], total: number): Converted {
  if (pages.every(({ spans }) => spans.length === 0)) {
    const cause = 'The PDF has no text layer: it is a scan or holds only pictures, and the gateway does no OCR.';
    throw new GatewayError('no_content', `${cause} Look for a version with text.`);
  }
  const writer = new BlockWriter();
  if (total > pages.length) writer.block(`(Only the first ${pages.length} of ${total} pages were read.)`);
  const bodySize = bodySizeOf(pages.flatMap(({ spans }) => spans));
  pages.forEach(({ spans, links }, index) => {
    writer.plainHeading(2, `Page ${index + 1}`, [`page=${index + 1}`]);
    if (spans.length === 0) writer.block('(This page has no text layer.)');
    const size = Math.max(bodySize, bodySizeOf(spans));
    writePage(writer, blocksOf(rowsOf(inReadingOrder(spans))), size);
    for (const url of links) writer.block(`[Page ${index + 1}](${escapeDestination(url)})`);
  });
  return { markdown: writer.toString(), headings: writer.headings };
}

async function propertiesOf(document: Pdf): Promise<Omit<Converted, 'markdown'>> {
  const info = new Map<string, unknown>(Object.entries((await document.getMetadata()).info));
  const read = (name: string) => {
    const value = info.get(name);
    return (typeof value === 'string' && value.trim()) || undefined;
  };
  const date = /^D:(\d{4})(\d\d)(\d\d)/
    .exec(read('CreationDate') ?? '')
    ?.slice(1)
    .join('-');
  return { title: read('Title'), author: read('Author'), language: read('Language'), date };
}
