import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { CallContext } from '../../../common/call-context.js';
import { ReachSettings } from '../../../common/config/reach.settings.js';
import { tooLarge } from '../../../common/net/http-reply.js';
import type { Target } from '../../policy/policy.service.js';
import type { BrowserContext } from '../browser-context.js';
import { TabPool } from '../tabs/tab-pool.js';
import { Navigation, type Outcome, tabFailure } from './navigation.js';
import { render } from './render.js';
import { RequestRules } from './request-rules.js';

export interface Visit {
  target: Target;
  /** `capture` takes the reply's bytes without showing them. */
  kind: 'capture' | 'render' | 'screenshot';
  throughSso: boolean;
  headers?: Record<string, string>;
  /** Where `target` has just redirected, so that it is not asked again. */
  redirectsTo?: string;
  /** When to take a page as it is, on the clock of `performance.now()`. */
  latest?: number;
}

/** Takes one tab to one URL. */
@Injectable()
export class Visitor {
  constructor(
    private readonly pool: TabPool,
    private readonly rules: RequestRules,
    private readonly reach: ReachSettings,
  ) {}

  async visit(context: BrowserContext, visit: Visit, call: CallContext): Promise<Outcome> {
    const { target, kind, latest = Infinity } = visit;
    const maxBytes = this.reach.MAX_PAGE_BYTES;
    const listening = new AbortController();
    setMaxListeners(0, listening.signal);
    try {
      return await this.pool.use({ context, kind, url: target.url }, call, async (tab) => {
        const navigation = new Navigation(tab, context, this.rules, {
          ...visit,
          maxBytes,
          hold: call.hold,
          show: kind !== 'capture',
        });
        const options = { maxBytes, latest, screenshot: kind === 'screenshot' };
        const shown = kind === 'capture' ? [] : [render(tab.session, navigation, options, listening.signal)];
        const flooded = new Promise<never>((_, reject) => {
          let received = 0;
          tab.session.listen('Network.dataReceived', listening.signal, ({ dataLength }) => {
            received += dataLength;
            if (received > 4 * maxBytes) reject(tooLarge(target.url, maxBytes));
          });
        });
        // The tab is reused only after its `Page.navigate` has returned, or the next one may hang.
        const outcome = Promise.race([navigation.ended, flooded, ...shown]);
        return (await Promise.all([outcome, navigation.start(listening.signal)]))[0];
      });
    } catch (error) {
      throw tabFailure(error, target);
    } finally {
      listening.abort();
    }
  }
}
