import { Injectable } from '@nestjs/common';
import type { CallContext } from '../../common/call-context.js';
import { GatewayError } from '../../common/gateway-error.js';
import { Metrics } from '../../common/metrics/metrics.js';
import { withoutGrants } from '../../common/net/url-secrets.js';
import { PageCache } from './cache/page.cache.js';
import type { PageCopy } from './cache/page-copy.js';
import { excerptOf, wholeOf } from './excerpt.js';
import type { LoadOptions } from './page.loader.js';
import { parsePageUrl } from './page-url.js';
import { findPassages, type Passage } from './passages/passages.js';
import type { Excerpt, PageFacts, Reading, ReadRequest } from './reading.types.js';
import { Budget } from './text/budget.js';

/** Tokens set aside in a default budget for the lines that introduce each page, besides its URL. */
const HEADER_TOKENS = 120;

export type Outcome = { url: string; reading: Reading } | { url: string; error: GatewayError };

interface OpenPage {
  url: URL;
  copy: PageCopy;
}

/** URL to the part of a page that was asked for. */
@Injectable()
export class ReaderService {
  constructor(
    private readonly cache: PageCache,
    private readonly metrics: Metrics,
  ) {}

  async read(request: ReadRequest, context: CallContext): Promise<Reading> {
    checkCombination(request);
    const page = await this.open(request, context);
    if (request.snapshot && request.snapshot !== page.copy.snapshot) {
      throw new GatewayError(
        'invalid_input',
        'The page has changed since that snapshot. Start again, with no start and no snapshot.',
      );
    }
    return readingOf(page, request, Budget.of(request.maxChars), context);
  }

  /** Reads pages at once, within one budget. A page that fails leaves its share to the others. */
  async readAll(
    urls: readonly string[],
    { query, maxChars }: Pick<ReadRequest, 'query' | 'maxChars'>,
    context: CallContext,
  ): Promise<Outcome[]> {
    const opened = await Promise.all(urls.map((url) => this.open({ url }, context).catch(GatewayError.from)));
    context.signal.throwIfAborted();
    const pages = opened.filter((page): page is OpenPage => !(page instanceof GatewayError));
    const whole = Budget.of(maxChars);
    const headers = whole.isDefault ? urls.length * HEADER_TOKENS + whole.cost(urls.join('')) : 0;
    const budget = whole.with(Math.max(whole.amount - headers, whole.amount / 2));
    const needs = pages.map(({ copy }) => (query ? budget.amount : budget.cost(copy.page.extraction.markdown)));
    const shares = budget.share(needs);

    const outcomes: Outcome[] = [];
    for (const [index, page] of opened.entries()) {
      // A URL may have been refused for the password in it.
      const url = urls[index]?.replace(/^(\w+:\/\/)?[^/?#]*@/, '$1') ?? '';
      if (page instanceof GatewayError) outcomes.push({ url, error: page });
      else
        outcomes.push({
          url,
          reading: await readingOf(page, { query }, shares[pages.indexOf(page)] ?? budget, context),
        });
    }
    return outcomes;
  }

  /** The passages of one page that best answer `query`, best first: about a tenth of the page, within `budget`. */
  async passages(
    { url, query, budget }: { url: string; query: string; budget: Budget },
    context: CallContext,
  ): Promise<Passage[]> {
    const { extraction } = (await this.open({ url }, context)).copy.page;
    return findPassages(extraction.markdown, wholeOf(extraction), query, budget, context.signal);
  }

  private async open(request: ReadRequest, context: CallContext): Promise<OpenPage> {
    const { format, selector, render = 'auto', fresh, start, snapshot } = request;
    const url = parsePageUrl(request.url);
    const view = format === 'full' || format === 'links' ? format : 'main';
    const options: LoadOptions = { view, selector, render, screenshot: format === 'screenshot' };
    const copy = await this.cache.get(url, options, { fresh, continues: start ? snapshot : undefined }, context);
    const { reply, via } = copy.page;
    this.metrics.record(({ pages }) =>
      pages.inc({ lane: reply.target.lane, via, cache: copy.cached ? 'hit' : 'miss' }),
    );
    return { url, copy };
  }
}

function checkCombination({ format, query, section, start, render }: ReadRequest): void {
  const refuse = (message: string) => {
    throw new GatewayError('invalid_input', message);
  };
  if (format === 'screenshot' && render === 'never') refuse('A screenshot needs the page rendered. Leave out render.');
  if (format === 'screenshot' && (query || section || start)) refuse('A screenshot takes no query, section or start.');
  if (format === 'outline' && query) refuse('An outline takes no query. Leave out one of the two.');
  if (query && start)
    refuse('Passages do not come in parts. Leave out query to read on from start, or raise max_chars.');
}

async function readingOf(
  page: OpenPage,
  request: Omit<ReadRequest, 'url'>,
  budget: Budget,
  { signal }: CallContext,
): Promise<Reading> {
  const { extraction } = page.copy.page;
  const excerpt = await excerptOf(extraction, { ...request, fragment: page.url.hash }, budget, signal);
  const { text, start, passages, outline, namesakes } = excerpt;
  return { text, start, passages, outline, namesakes, image: extraction.image, page: factsOf(page, excerpt) };
}

function factsOf({ url, copy }: OpenPage, { totalChars, nextStart }: Excerpt): PageFacts {
  const { page, snapshot, cached, fetchedAt } = copy;
  const { reply, via, extraction } = page;
  const { title, author, date, language } = extraction;
  const reached = reply.target.url;
  const href = reached.href === url.href ? url.href : withoutGrants(reached);
  return {
    url: url.href,
    // The copy may have been fetched for another fragment of the page.
    finalUrl: via === 'http' ? href.split('#', 1)[0] + url.hash : href,
    title,
    contentType: reply.headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '',
    totalChars,
    nextStart,
    snapshot,
    via,
    cached,
    fetchedAt: new Date(fetchedAt).toISOString(),
    author,
    date,
    language,
  };
}
