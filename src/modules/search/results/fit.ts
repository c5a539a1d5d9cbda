import { abridge } from '../../../common/one-line.js';
import type { Budget } from '../../reader/text/budget.js';
import type { Result } from './fusion.js';

/** About a dozen words, which a snippet keeps however long the list is. */
const LEAST_SNIPPET_TOKENS = 30;
/** A title or URL is of no use in part, so these may pass the budget, but not the 50 KiB at which clients cut a reply. */
const MOST_TOKENS = 13_000;

/**
 * No byte of a clean hit costs two tokens in JSON, as it has no control characters and its URL is ASCII.
 * This bound spares the usual list the exact count.
 */
const mostTokensOf = ({ title, url, snippet, source }: Result): number =>
  50 + 2 * (Buffer.byteLength(title) + url.length + Buffer.byteLength(snippet) + source.length);

/** The results within `budget`: the longest snippets are shortened, and only as a last resort is the list cut. */
export function fitResults(results: Result[], budget: Budget): Result[] {
  const atMost = results.reduce((sum, result) => sum + mostTokensOf(result), 0);
  if (atMost <= budget.amount || budget.cost(JSON.stringify(results)) <= budget.amount) return results;
  const most = budget.with(MOST_TOKENS);
  const kept: Result[] = [];
  let spent = 0;
  for (const result of results) {
    const cost = most.cost(JSON.stringify({ ...result, snippet: '' }));
    if (spent + cost + (kept.length + 1) * LEAST_SNIPPET_TOKENS > MOST_TOKENS) break;
    spent += cost;
    kept.push(result);
  }
  const room = budget.with(Math.max(budget.amount - spent, kept.length * LEAST_SNIPPET_TOKENS));
  const shares = room.share(kept.map(({ snippet }) => Math.ceil(most.cost(snippet))));
  return kept.map((result, at) => ({
    ...result,
    snippet: abridge(result.snippet, shares[at]?.reach(result.snippet) ?? 1),
  }));
}
