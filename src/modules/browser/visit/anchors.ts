import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { untilAborted, withDeadline } from '../../../common/deadline.js';
import { BodyCollector, type BodyLimits } from '../../../common/net/body-collector.js';
import { ACCEPT_PAGE, type HttpReply, isRedirect, tooLarge } from '../../../common/net/http-reply.js';
import type { Target } from '../../policy/policy.service.js';
import type { BrowserContext } from '../browser-context.js';
import { CdpError } from '../cdp/session.js';
import { type AnchorAnswer, type AnchorApi, installAnchor } from '../page-scripts/anchor-fetch.js';
import { invocation } from '../page-scripts/page-state.js';
import { refuse, type Tab } from '../tabs/tab.js';
import { headOf, isAttachment, isResponse, type ReplyHead } from './paused-response.js';
import { takeRedirect } from './shelved-redirect.js';

const MAX_ANCHORS = 12;
/** About what a fetch leaves behind, besides its body. */
const GARBAGE_BYTES = 30_000;
const IDLE_MS = 300_000;
const RETRY_MS = 30_000;
const OPENING = { ms: 3000, message: 'The anchor did not load.' };
const INERT = { responseCode: 200, responseHeaders: [{ name: 'content-type', value: 'text/plain' }] };

interface Anchor {
  tab: Promise<Tab | undefined>;
  fetching: number;
  evicted: boolean;
}

const call = <Name extends keyof AnchorApi>(name: Name, ...args: Parameters<AnchorApi[Name]>) =>
  `anchor.${name}(...${JSON.stringify(args)})`;

/** The browser might save a reply of any other type to a person's download folder. */
const SHOWN = /^\s*(text\/(plain|html|xml)|application\/(xhtml\+xml|xml|(\w+\+)?json))?\s*(;|$)/i;

const isShown = (head: ReplyHead) => !isAttachment(head) && SHOWN.test(head.headers['content-type'] ?? '');

const closeIfUnused = (anchor: Anchor) =>
  anchor.evicted && anchor.fetching === 0 && anchor.tab.then((tab) => tab?.close());

/**
 * A faked reply will not do: the browser would not count it as local, and refuse its requests to the intranet.
 * Only its head is asked for, as the browser keeps the reply's own type, and a page would load pictures or refresh.
 */
async function moor(tab: Tab, origin: string): Promise<void> {
  const url = `${origin}/robots.txt`;
  tab.guard = (session, paused) => {
    const { requestId } = paused;
    const head = headOf(paused);
    if (!isResponse(paused))
      session.tell('Fetch.continueRequest', { requestId, method: 'HEAD', interceptResponse: true });
    else if (paused.responseErrorReason || isRedirect(head) || !isShown(head)) refuse(session, paused);
    else session.tell('Fetch.continueResponse', { requestId, ...INERT });
  };
  await tab.session.send('Page.navigate', { url });
  tab.guard = refuse;
  if ((await tab.session.evaluate('origin')) !== origin) throw new CdpError('The anchor is not on its origin.');
  await Promise.all([tab.session.evaluate(invocation(installAnchor)), tab.session.send('Network.disable')]);
  // Interception is a quarter of a fetch's cost. Here it only cancels password prompts, and those need a window.
  if (!(await tab.hasWindow())) await tab.session.send('Fetch.disable');
}

/** The fast path: one hidden tab per origin, in which any number of pages are fetched at once and never shown. */
@Injectable()
export class Anchors {
  private readonly byContext = new WeakMap<BrowserContext, LRUCache<string, Anchor>>();
  private lastId = 0;

  /** Resolves with no reply when the page needs a real navigation: a redirect, a failure, or no anchor to be had. */
  async fetch(
    context: BrowserContext,
    { url }: Target,
    { headers, ...limits }: { headers?: Record<string, string> } & BodyLimits,
    signal: AbortSignal,
  ): Promise<HttpReply | { location: string } | undefined> {
    const anchor = this.anchorFor(context, url.origin);
    const id = ++this.lastId;
    let tab: Tab | undefined;
    anchor.fetching++;
    try {
      tab = await untilAborted(anchor.tab, signal);
      if (!tab) return undefined;
      const body = new BodyCollector(url, limits);
      for (
        let step = call('get', id, url.href, { accept: ACCEPT_PAGE, ...headers }, limits.maxBytes);
        ;
        step = call('next', id)
      ) {
        const part = await untilAborted(tab.session.evaluate<AnchorAnswer>(step), signal);
        if ('fault' in part) return undefined;
        if ('tooLarge' in part) {
          tab.noteGarbage(limits.maxBytes);
          throw tooLarge(url, limits.maxBytes);
        }
        if ('shelf' in part) return await untilAborted(takeRedirect(tab.session, url.origin, part.shelf), signal);
        tab.noteGarbage(GARBAGE_BYTES + part.base64.length);
        body.add(Buffer.from(part.base64, 'base64'));
        if (part.isLast) return { status: part.status, headers: part.headers, body: body.take() };
      }
    } catch (error) {
      tab?.session.tell('Runtime.evaluate', { expression: call('abort', id) });
      if (!(error instanceof CdpError)) throw error;
      this.byContext.get(context)?.delete(url.origin);
      return undefined;
    } finally {
      anchor.fetching--;
      closeIfUnused(anchor);
    }
  }

  /** After a sign-in, an origin that redirected its anchor may now serve it. */
  retry(context: BrowserContext, origin: string): void {
    const anchors = this.byContext.get(context);
    anchors?.peek(origin)?.tab.then((tab) => tab || anchors.delete(origin));
  }

  private anchorFor(context: BrowserContext, origin: string): Anchor {
    const anchors = this.byContext.get(context) ?? this.createCache(context);
    const known = anchors.get(origin);
    if (known) return known;
    const anchor: Anchor = { tab: this.open(context, origin), fetching: 0, evicted: false };
    anchors.set(origin, anchor);
    anchor.tab.then((tab) => tab || setTimeout(() => this.retry(context, origin), RETRY_MS).unref());
    return anchor;
  }

  private createCache(context: BrowserContext): LRUCache<string, Anchor> {
    const dispose = (anchor: Anchor) => closeIfUnused(Object.assign(anchor, { evicted: true }));
    const anchors = new LRUCache<string, Anchor>({
      max: MAX_ANCHORS,
      ttl: IDLE_MS,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      dispose,
    });
    this.byContext.set(context, anchors);
    return anchors;
  }

  /** Whatever goes wrong here goes wrong again in the navigation that follows, which reports it. */
  private async open(context: BrowserContext, origin: string): Promise<Tab | undefined> {
    const tab = await context.openTab('anchor').catch(() => undefined);
    if (!tab) return undefined;
    try {
      await withDeadline(OPENING, () => moor(tab, origin));
      return tab;
    } catch {
      tab.close();
      return undefined;
    }
  }
}
