import { unescape as percentDecode } from 'node:querystring';
import { GatewayError } from '../../common/gateway-error.js';
import { oneLine } from '../../common/one-line.js';
import type { Language, Query, TimeRange } from './source.js';

export interface QueryInput {
  query: string;
  includeDomains?: string[];
  excludeDomains?: string[];
  timeRange?: TimeRange;
  language?: string;
}

const invalid = (message: string) => new GatewayError('invalid_input', message);

/** Takes `example.org`, `*.example.org`, `.gov` and a pasted home page. */
function parseDomain(entry: string): string {
  const url = URL.parse(`http://${entry.replace(/^(https?:\/\/|site:)?(\*?\.)?/i, '')}`);
  const domain = url?.hostname.replace(/^www\.(?=.+\..)|\.$/g, '') ?? '';
  if (url?.pathname !== '/' || !/^[\w-]+(\.[\w-]+)*$/.test(domain)) {
    throw invalid(`"${entry}" is not a domain. Write it like example.org, with no path.`);
  }
  return domain;
}

const parseDomains = (entries: string[] = []) => [...new Set(entries.map(parseDomain))].sort();

function parseLanguage(given: string): Language | undefined {
  if (/^(all|any|auto)$/i.test(given)) return undefined;
  const tag = given.replaceAll('_', '-');
  const locale = /^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?$/i.test(tag) ? new Intl.Locale(tag) : undefined;
  const region = locale?.maximize().region;
  if (!locale || !region) throw invalid('language must be a code such as en, de or pt-BR.');
  return { tag: locale.baseName, code: locale.language, region };
}

/** One spelling for each search, so that equal ones share a cache entry. */
export function parseQuery({ query, includeDomains, excludeDomains, timeRange, language }: QueryInput): Query {
  const text = oneLine(query);
  if (!text) throw invalid('query is required.');
  return {
    text,
    includeDomains: parseDomains(includeDomains),
    excludeDomains: parseDomains(excludeDomains),
    timeRange,
    language: language ? parseLanguage(language) : undefined,
  };
}

/** The sites to which a query is narrowed, by argument or by operator. */
export function sitesOf({ text, includeDomains }: Query): string[] {
  const typed = text.toLowerCase().matchAll(/(?<![^\s(])site:(?:https?:\/\/)?(?:www\.)?([\w.-]+)/g);
  return [...includeDomains, ...[...typed].map(([, site = '']) => site)];
}

/** The operators that say where to search rather than what for. */
export const FILTER_OPERATOR =
  /(?<!\S)(?:[-(]?(?:site|filetype|ext|inurl|lang|language|loc|before|after):\S+|in(?:title|body|text):)/g;

const wordsIn = (text: string) =>
  text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(' ');

/** Whether a part of a URL holds the query's words, however they are encoded or joined. */
export function carriesQuery(part: string, query: string): boolean {
  const words = wordsIn(query);
  return words !== undefined && ` ${wordsIn(percentDecode(part)) ?? ''} `.includes(` ${words} `);
}
