import { GatewayError } from '../../../common/gateway-error.js';
import type { BodyLimits } from '../../../common/net/body-collector.js';
import { type HttpReply, isRedirect } from '../../../common/net/http-reply.js';
import type { Target } from '../../policy/policy.service.js';
import type { BrowserContext } from '../browser-context.js';
import { CdpError, type CdpSession } from '../cdp/session.js';
import { type PausedRequest, refuse, type Tab } from '../tabs/tab.js';
import { chromeError } from './chrome-error.js';
import { headOf, isPage, isResponse, type ReplyHead, takeBody } from './paused-response.js';
import type { RequestRules } from './request-rules.js';

const MAX_HOPS = 40;

export interface Arrival extends HttpReply {
  target: Target;
  /** Set when `body` is the page after its scripts have run. */
  rendered?: { frames: string[]; screenshot?: Buffer };
}

/** The page goes on at a public host, and so without the login. */
export type Departure = { leavesTo: Target };

/** The page sent the browser to a sign-in host, where this navigation was told not to go. */
export const BOUNCED = Symbol('bounced');

export type Outcome = Arrival | Departure | typeof BOUNCED;

export interface Route extends BodyLimits {
  target: Target;
  /** Sent to the first origin only. */
  headers?: Record<string, string>;
  throughSso: boolean;
  /** Answers the first request in the site's place: a link may work only once. */
  redirectsTo?: string;
  /** Let pages show. Otherwise every reply is taken as bytes. */
  show: boolean;
}

/** Guards one tab while it goes to one URL: the policy sees every hop, and everything that a page loads. */
export class Navigation {
  /** Resolves when the navigation ends in something other than a shown page. */
  readonly ended: Promise<Outcome>;
  /** The document in the tab, once there is one. */
  shown?: { target: Target; head: ReplyHead };
  /** A new document is on its way. */
  underway = true;
  /** Why the shown page was kept from going elsewhere. */
  refusal?: unknown;
  private current: Target;
  private next?: Navigation['shown'];
  private networkId?: string;
  private hops = 0;
  private end: (outcome: Outcome) => void = () => {};
  private fail: (error: unknown) => void = () => {};

  constructor(
    private readonly tab: Tab,
    private readonly context: BrowserContext,
    private readonly rules: RequestRules,
    private readonly route: Route,
  ) {
    this.current = route.target;
    this.ended = new Promise((resolve, reject) => {
      [this.end, this.fail] = [resolve, reject];
    });
  }

  /** Resolves once the tab has shown the first document or given it up. `signal` ends the listening. */
  async start(signal: AbortSignal): Promise<void> {
    const { session } = this.tab;
    this.tab.guard = (from, paused) =>
      this.decide(from, paused).catch((error) => {
        refuse(from, paused);
        if (this.isMain(paused)) this.fail(error);
      });
    session.listen('gone', signal, this.fail);
    session.listen('Page.frameNavigated', signal, ({ frame }) => {
      if (frame.id !== this.tab.id || !this.next) return;
      [this.shown, this.next, this.underway, this.refusal] = [this.next, undefined, false, undefined];
    });
    session.listen('Network.loadingFailed', signal, ({ requestId, errorText, canceled }) => {
      if (requestId !== this.networkId) return;
      if (!canceled) this.failWith(errorText);
      else if (this.shown) this.underway = false;
    });
    const { errorText } = await session.send('Page.navigate', { url: this.route.target.url.href });
    if (errorText && errorText !== 'net::ERR_ABORTED') this.failWith(errorText);
  }

  private failWith(errorText: string): void {
    const reply = this.next ?? this.shown;
    // Chrome's name for an error status with an empty body.
    if (reply && errorText.endsWith('RESPONSE_CODE_FAILURE')) {
      this.end({ ...reply.head, target: reply.target, body: Buffer.alloc(0) });
    } else {
      this.fail(this.context.options.proxy?.failureOf(this.current) ?? chromeError(errorText, this.current.url));
    }
  }

  private isMain = ({ resourceType, frameId }: PausedRequest) => resourceType === 'Document' && frameId === this.tab.id;

  private async decide(session: CdpSession, paused: PausedRequest): Promise<void> {
    if (isResponse(paused)) return this.answered(session, paused);
    if (this.isMain(paused)) return this.hop(session, paused);
    await this.rules.admitPart(paused, this.next?.target ?? this.shown?.target ?? this.current, this.context);
    session.tell('Fetch.continueRequest', this.rules.continuation(paused, this.current));
  }

  private hop(session: CdpSession, paused: PausedRequest): void {
    const { route } = this;
    const stop = (outcome: Outcome) => {
      refuse(session, paused);
      this.end(outcome);
    };
    if (this.hops++ > MAX_HOPS) throw new GatewayError('http_error', `${route.target.url.host} redirects without end.`);
    let target = route.target;
    try {
      if (this.hops > 1) target = this.rules.admitHop(paused, this.current, this.context);
    } catch (error) {
      if (!this.shown) throw error;
      [this.refusal, this.underway, this.current] = [error, false, this.shown.target];
      refuse(session, paused);
      return;
    }
    if (target.lane === 'public' && this.context.options.listed) stop({ leavesTo: target });
    else if (target.lane === 'sso' && !route.throughSso) stop(BOUNCED);
    else {
      [this.current, this.networkId, this.underway] = [target, paused.networkId, true];
      this.send(session, paused, target);
    }
  }

  private send(session: CdpSession, paused: PausedRequest, target: Target): void {
    const { route } = this;
    if (this.hops === 1 && route.redirectsTo) {
      const responseHeaders = [{ name: 'location', value: route.redirectsTo }];
      session.tell('Fetch.fulfillRequest', { requestId: paused.requestId, responseCode: 302, responseHeaders });
      return;
    }
    this.rules.grant(target);
    const headers = target.url.origin === route.target.url.origin ? route.headers : undefined;
    session.tell('Fetch.continueRequest', this.rules.continuation(paused, target, headers));
  }

  private async answered(session: CdpSession, paused: PausedRequest): Promise<void> {
    const head = headOf(paused);
    const pass = () => session.tell('Fetch.continueRequest', { requestId: paused.requestId });
    if (paused.responseErrorReason || isRedirect(head)) return pass();
    if (!this.isMain(paused)) return isPage(head) ? pass() : refuse(session, paused);
    const target = this.current;
    if (this.route.show && isPage(head)) {
      this.next = { target, head };
      return pass();
    }
    const body = await takeBody(session, paused, this.route);
    this.networkId = undefined;
    refuse(session, paused);
    this.end({ ...head, target, body });
  }
}

/** A tab's own trouble, in words for the caller. */
export function tabFailure(error: unknown, { url }: Target): unknown {
  if (!(error instanceof CdpError)) return error;
  const message = `The browser tab for ${url.host} crashed or was closed. Try again.`;
  return new GatewayError('browser_unavailable', message, { cause: error });
}
