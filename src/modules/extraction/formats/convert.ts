import { GatewayError } from '../../../common/gateway-error.js';
import type { Extraction, ExtractionRequest } from '../extraction.types.js';
import type { Converted, Format } from './format.js';
import { identify } from './identify.js';
import { damaged } from './parts/damaged.js';
import { listLinks } from './parts/list-links.js';
import { noteLostCharacters } from './parts/read-text.js';
import { Source } from './source.js';

/** A small file can repeat one long string without end, and the result has to fit the gateway's own memory. */
const MAX_MILLION_CHARS = 50;

/** Bytes to Markdown. */
export async function convert(request: ExtractionRequest): Promise<Extraction> {
  const source = new Source(request);
  const format = identify(source);
  if (request.selector && !format.hasViews) {
    const remedy = 'Use section or query to read a part of it.';
    throw new GatewayError('invalid_input', `selector needs a web page, and this is ${format.name}. ${remedy}`);
  }
  if (format.hasViews) return complete(noteLostCharacters(await format.convert(source), source));
  const converted = await read(format, source);
  const document = format.signature ? converted : noteLostCharacters(converted, source);
  const extraction = complete({ ...document, title: document.title || source.fileName });
  if (request.view !== 'links' || extraction.verdict !== 'content') return extraction;
  const markdown = listLinks(document.markdown, request.url);
  if (!markdown) throw new GatewayError('no_content', `This is ${format.name} with no links. Use format=markdown.`);
  return { ...extraction, markdown, headings: [], image: undefined };
}

async function read(format: Format, source: Source): Promise<Converted> {
  try {
    return await format.convert(source);
  } catch (error) {
    // An error with a code is a refusal, or a fault of the installation; parsers throw the others at bad input.
    throw typeof (error as { code?: unknown }).code === 'string' ? error : damaged(format.name, error);
  }
}

function complete(converted: Converted): Extraction {
  if (converted.markdown.length > MAX_MILLION_CHARS * 1e6) {
    throw new GatewayError(
      'too_large',
      `The text has over ${MAX_MILLION_CHARS} million characters. Try a smaller export.`,
    );
  }
  const verdict = /\S/.test(converted.markdown) ? 'content' : 'empty';
  return { verdict, needsRender: false, headings: [], title: '', ...converted };
}
