import { Injectable } from '@nestjs/common';
import type { CallContext } from '../../common/call-context.js';
import { withDeadline } from '../../common/deadline.js';
import { GatewayError } from '../../common/gateway-error.js';
import { Log } from '../../common/logging/log.js';
import { endpointOf } from '../../common/net/address.js';
import { PolicyService } from '../policy/policy.service.js';
import type { Passage } from '../reader/passages/passages.js';
import { ReaderService } from '../reader/reader.service.js';
import { Budget } from '../reader/text/budget.js';
import { carriesQuery, FILTER_OPERATOR } from './query.js';
import type { Result } from './results/fusion.js';
import { SearchService } from './search.service.js';

/** The share of the size budget that passages get, however long the list of results is. */
const LEAST_SHARE = 1 / 3;

/** The room for the list of results itself, when `count` of them are to be read. */
export function listBudget(count: number): Budget {
  const whole = Budget.of();
  return count > 0 ? whole.with(whole.amount * (1 - LEAST_SHARE)) : whole;
}

export interface ReadResult extends Result {
  passages?: Passage[];
  /** Why the page could not be read. */
  error?: string;
}

export interface ReadPlan {
  query: string;
  count: number;
  /** Time for all the pages. */
  ms: number;
}

/** Opens the top results at once, as their caller, and attaches the passages that answer the query. */
@Injectable()
export class ResultReader {
  constructor(
    private readonly reader: ReaderService,
    private readonly searcher: SearchService,
    private readonly policy: PolicyService,
    private readonly log: Log,
  ) {}

  async read(results: Result[], { query, count, ms }: ReadPlan, context: CallContext): Promise<ReadResult[]> {
    const top = results.slice(0, count);
    const whole = Budget.of();
    const room = Math.max(whole.amount - whole.cost(JSON.stringify(results)), whole.amount * LEAST_SHARE);
    const budget = whole.with(room / top.length);
    const message = 'The page was not read in the time that this call had left. Open it with read_webpage.';
    const sought = query.replace(FILTER_OPERATOR, ' ').trim();
    let done = 0;

    const open = async (result: Result): Promise<ReadResult> => {
      try {
        this.checkLead(result, query);
        const passages = await withDeadline({ parent: context.signal, ms, message }, (signal) =>
          this.reader.passages({ url: result.url, query: sought, budget }, { ...context, signal }),
        );
        return { ...result, passages };
      } catch (thrown) {
        context.signal.throwIfAborted();
        const error = GatewayError.from(thrown);
        if (error.code === 'internal') this.log.error('page read', { requestId: context.requestId, error });
        return { ...result, error: error.toString() };
      } finally {
        context.progress(`Read ${++done} of ${top.length} results`);
      }
    };
    return [...(await Promise.all(top.map(open))), ...results.slice(count)];
  }

  private checkLead({ url, source }: Result, query: string): void {
    const address = new URL(url);
    const finder = this.searcher.sources.find(({ name }) => name === source);
    if (this.policy.laneOf(endpointOf(address)) === 'public') {
      if (finder?.type !== 'portal' || !carriesQuery(address.pathname, query)) return;
      const message = `Opening it would show the words of a portal query to the public host ${address.host}.`;
      throw new GatewayError('url_blocked', `${message} Ask for that address itself if you want it.`);
    }
    // Anyone can get a link into a public engine, so its results are no more trusted than a public page's redirects.
    if (finder?.isOwn) return;
    throw new GatewayError(
      'url_blocked',
      `The public engine ${source} leads to the internal host ${address.host}, which is not followed. Ask for that address itself if you want it.`,
    );
  }
}
