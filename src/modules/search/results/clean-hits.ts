import { abridge } from '../../../common/one-line.js';
import type { Hit } from '../source.js';

const MAX_HITS = 100;
const MAX_URL = 2048;
const MAX_TITLE = 200;
const MAX_SNIPPET = 500;

const TRACKER =
  /^(utm_\w+|[gd]clid|gclsrc|[gw]braid|gad_source|fbclid|msclkid|msockid|yclid|twclid|ttclid|igshid|srsltid|mc_[ce]id|mkt_tok|_hs(enc|mi)|_g[al])(=|$)/i;
/** An absolute http(s) URL without tracking parameters. The others keep their order and spelling. */
export function cleanUrl(link: string): string | undefined {
  const url = URL.parse(link);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return undefined;
  if (url.search) {
    const fields = url.search.slice(1).split('&');
    const kept = fields.filter((field) => !TRACKER.test(field));
    if (kept.length < fields.length) url.search = kept.length > 0 ? `?${kept.join('&')}` : '';
  }
  return url.href.length <= MAX_URL ? url.href : undefined;
}

/** The entries that have a title and a web address, cut to size. */
export function cleanHits(entries: Hit[]): Hit[] {
  const hits: Hit[] = [];
  for (const entry of entries.slice(0, MAX_HITS)) {
    const url = cleanUrl(entry.url);
    const title = abridge(entry.title, MAX_TITLE);
    if (url && title) hits.push({ title, url, snippet: abridge(entry.snippet, MAX_SNIPPET) });
  }
  return hits;
}
