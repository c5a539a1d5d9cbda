import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { CallContext } from '../../common/call-context.js';
import { ReachSettings } from '../../common/config/reach.settings.js';
import type { Target } from '../policy/policy.service.js';
import { BrowserService } from './browser.service.js';
import type { BrowserContext } from './browser-context.js';
import { Anchors } from './visit/anchors.js';
import { type Arrival, BOUNCED, type Departure, type Outcome } from './visit/navigation.js';
import { RequestRules } from './visit/request-rules.js';
import { SignInGate } from './visit/sign-in-gate.js';
import { type Visit, Visitor } from './visit/visitor.js';

export type { Arrival };

export type Rendering = Pick<Visit, 'kind' | 'latest'>;

/** Gets pages through the browser, by the cheapest means that works, and renews a site's session on the way. */
@Injectable()
export class BrowserClient {
  private readonly gates = new WeakMap<BrowserContext, LRUCache<string, SignInGate>>();

  constructor(
    private readonly browser: BrowserService,
    private readonly anchors: Anchors,
    private readonly visitor: Visitor,
    private readonly rules: RequestRules,
    private readonly reach: ReachSettings,
  ) {}

  /** Whether a request to `target` must go through the browser, to carry the shared login. */
  carriesLogin({ lane }: Target, call?: CallContext): boolean {
    return (lane === 'intranet' || lane === 'sso') && this.browser.hasLogin(call);
  }

  /** A GET with the shared login. Nothing is rendered, unless a sign-in on the way needs it. */
  fetch(target: Target, headers: Record<string, string>, call: CallContext): Promise<Arrival | Departure> {
    return this.browser.use(target, call, (context) =>
      this.renewing(context, target, call, async (throughSso) => {
        this.rules.grant(target);
        const request = { headers, maxBytes: this.reach.MAX_PAGE_BYTES, hold: call.hold };
        const reply =
          target.lane === 'sso' ? undefined : await this.anchors.fetch(context, target, request, call.signal);
        // Some servers send only a real navigation to sign in, and answer a script's request with 401.
        if (reply && 'status' in reply && reply.status !== 401) return { ...reply, target };
        // A validator is for one URL, and a navigation may end at another.
        const plain = Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith('if-')));
        const redirectsTo = reply && 'location' in reply ? reply.location : undefined;
        return this.visitor.visit(context, { target, kind: 'capture', headers: plain, throughSso, redirectsTo }, call);
      }),
    );
  }

  /** Runs the page's scripts: beside the login for a listed host, and in a context without it for a public one. */
  render(target: Target, how: Rendering, call: CallContext): Promise<Arrival | Departure> {
    return this.browser.use(target, call, (context) => {
      const attempt = (throughSso: boolean) => this.visitor.visit(context, { ...how, target, throughSso }, call);
      return this.renewing(context, target, call, attempt, () => attempt(true));
    });
  }

  /** For a request sent at `sentAt` that met a page of the site's own which may sign in by itself. */
  async signIn(target: Target, sentAt: number, call: CallContext): Promise<void> {
    await this.browser.use(target, call, (context) =>
      this.gateOf(context, target).renew(sentAt, () => this.walkSignIn(context, target, call), call.signal),
    );
  }

  /** Tries without the sign-in hosts. If they are needed, one call goes there, and then everyone tries again. */
  private async renewing(
    context: BrowserContext,
    target: Target,
    call: CallContext,
    attempt: (throughSso: boolean) => Promise<Outcome>,
    signIn: () => Promise<Outcome | undefined> = () => this.walkSignIn(context, target, call),
  ): Promise<Arrival | Departure> {
    const gate = this.gateOf(context, target);
    const first = await gate.pass(() => attempt(false), call.signal);
    if (first.result !== BOUNCED) return first.result;
    const led = await gate.renew(first.sentAt, signIn, call.signal);
    return (led ?? (await gate.pass(() => attempt(true), call.signal)).result) as Arrival | Departure;
  }

  /** Lets redirects and self-submitting forms run. Resolves with the sign-in page if they stop at one. */
  private async walkSignIn(context: BrowserContext, target: Target, call: CallContext): Promise<Arrival | undefined> {
    call.progress(`Signing in to ${target.url.host}`);
    const outcome = await this.visitor.visit(context, { target, kind: 'render', throughSso: true }, call);
    this.anchors.retry(context, target.url.origin);
    return outcome !== BOUNCED && 'target' in outcome && outcome.target.lane === 'sso' ? outcome : undefined;
  }

  private gateOf(context: BrowserContext, { url }: Target): SignInGate {
    const gates = this.gates.get(context) ?? new LRUCache<string, SignInGate>({ max: 500 });
    const gate = gates.get(url.origin) ?? new SignInGate();
    this.gates.set(context, gates.set(url.origin, gate));
    return gate;
  }
}
