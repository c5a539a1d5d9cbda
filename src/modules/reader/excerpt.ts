import { GatewayError } from '../../common/gateway-error.js';
import type { Extraction, Heading } from '../extraction/extraction.types.js';
import { findPassages, passagesText } from './passages/passages.js';
import type { Excerpt, ReadRequest } from './reading.types.js';
import { Blocks } from './text/blocks.js';
import { Budget } from './text/budget.js';
import { marked, UNTRUSTED_NOTICE } from './text/markers.js';
import { briefOutline, outlineOf } from './text/outline.js';
import { countNamesakes, findSection, headingAt, type Span } from './text/sections.js';

/** The most of a budget that an outline takes when it comes unasked. */
const OUTLINE_SHARE = 0.2;
const MAX_OUTLINE_CHARS = 6000;

type Document = Pick<Extraction, 'markdown' | 'headings'>;

export type Selection = Pick<ReadRequest, 'format' | 'query' | 'section' | 'start'> & { fragment: string };

export const wholeOf = ({ markdown, headings }: Document): Span => ({ start: 0, end: markdown.length, headings });

/** Takes from a converted page what was asked for, within a budget. */
export async function excerptOf(
  document: Document,
  selection: Selection,
  budget: Budget,
  signal: AbortSignal,
): Promise<Excerpt> {
  const { section } = selection;
  const span = section ? sectionOf(document, section) : wholeOf(document);
  const excerpt = await excerptWithin(document.markdown, span, selection, budget, signal);
  return section ? { ...excerpt, namesakes: countNamesakes(document.headings, span, section) } : excerpt;
}

async function excerptWithin(
  markdown: string,
  span: Span,
  { format, query, section, fragment, start = 0 }: Selection,
  budget: Budget,
  signal: AbortSignal,
): Promise<Excerpt> {
  if (query) {
    const passages = await findPassages(markdown, span, query, budget, signal);
    const outline = passages.length === 0 ? outlineWithin(span.headings, budget) : undefined;
    const totalChars = span.end - span.start;
    return { text: passagesText(passages), start: 0, nextStart: null, totalChars, passages: passages.length, outline };
  }
  if (format === 'outline') {
    if (span.headings.length > 0) return partOf(outlineOf(span.headings), start, budget);
    throw new GatewayError(
      'no_content',
      `The page has ${markdown.length} characters but no headings. Read it with a query, or as markdown.`,
    );
  }
  if (section) {
    const headings = span.headings.map((heading) => ({ ...heading, offset: heading.offset - span.start }));
    return partOf(markdown.slice(span.start, span.end).trimEnd(), start, budget, headings);
  }
  return partOf(markdown, start || (headingAt(span.headings, fragment)?.offset ?? 0), budget, span.headings);
}

function outlineWithin(headings: readonly Heading[], budget: Budget): string | undefined {
  if (headings.length < 2) return undefined;
  return briefOutline(headings, budget.with(Math.min(budget.amount * OUTLINE_SHARE, MAX_OUTLINE_CHARS))) || undefined;
}

function sectionOf(document: Document, name: string): Span {
  const span = findSection(wholeOf(document), name);
  if (span) return span;
  const outline = briefOutline(document.headings, Budget.of().with(2000));
  const advice = outline
    ? `Name one of these, or use a query.\n${UNTRUSTED_NOTICE}\n${marked(outline)}`
    : 'It has none: use a query.';
  throw new GatewayError('no_content', `The page has no heading "${name}". ${advice}`);
}

function partOf(whole: string, start: number, budget: Budget, headings: readonly Heading[] = []): Excerpt {
  const totalChars = whole.length;
  if (start > 0 && start >= totalChars) {
    throw new GatewayError('invalid_input', `start is past the end: the text has ${totalChars} characters.`);
  }
  let limit = budget.reach(whole, start);
  if (limit === totalChars) return { text: whole.slice(start), start, nextStart: null, totalChars };

  const outline = start === 0 ? outlineWithin(headings, budget) : undefined;
  if (outline) limit = budget.with(budget.amount - budget.cost(outline)).reach(whole, start);
  const end = new Blocks(whole).cut(start, limit);
  return { text: whole.slice(start, end), start, nextStart: end < totalChars ? end : null, totalChars, outline };
}
