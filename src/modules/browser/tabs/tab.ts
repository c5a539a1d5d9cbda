import type { Protocol } from 'devtools-protocol';
import { CdpError, type CdpSession } from '../cdp/session.js';
import { invocation } from '../page-scripts/page-state.js';
import { retire } from '../page-scripts/retire.js';

export type PausedRequest = Protocol.Fetch.RequestPausedEvent;

/** Decides about each request that a tab or one of its frames makes. */
export type Guard = (session: CdpSession, request: PausedRequest) => void;

export const refuse: Guard = (session, { requestId }) =>
  // Any other reason would put an error page in place of the document.
  session.tell('Fetch.failRequest', { requestId, errorReason: 'Aborted' });

/** Where idle tabs wait. The fragment tells a later run that a tab left behind is the gateway's. */
export const PARKED = 'about:blank#websearch-gateway';

const MAX_GARBAGE_BYTES = 24_000_000;

export interface TabOptions {
  browserContextId?: string;
  /** Runs first in each document. Without it the tab runs no scripts at all. */
  script?: string;
  userAgent?: string;
  /** Only the front tab of a window paints, so such a tab gets a window, which takes no focus. All others are hidden. */
  paints?: boolean;
  /** Intercept only documents, for a tab in which nothing but the gateway's own code makes requests. */
  documentsOnly?: boolean;
}

async function createTarget(browser: CdpSession, { browserContextId, paints }: TabOptions) {
  const place = { url: PARKED, background: true, browserContextId };
  const visible = () => browser.send('Target.createTarget', { ...place, newWindow: true });
  const hidden = () => browser.send('Target.createTarget', { ...place, hidden: true });
  if (paints) return visible();
  return hidden().catch(async () => {
    // Chrome makes a hidden tab only while it has some other tab.
    const { targetId } = await visible();
    return hidden().finally(() => browser.tell('Target.closeTarget', { targetId }));
  });
}

/** One of the gateway's tabs. Until it is given a guard, it can reach nothing. */
export class Tab {
  guard: Guard = refuse;
  uses = 0;
  private garbage = 0;
  /** The origin of a page that has been read and stopped, but not yet left. */
  retiredOrigin?: string;

  private constructor(
    readonly session: CdpSession,
    readonly id: string,
    private readonly options: TabOptions,
  ) {}

  static async open(browser: CdpSession, options: TabOptions): Promise<Tab> {
    const { targetId } = await createTarget(browser, options);
    try {
      const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: true });
      const tab = new Tab(browser.connection.session(sessionId), targetId, options);
      await Promise.all([tab.equip(tab.session), tab.prepare()]);
      return tab;
    } catch (error) {
      browser.tell('Target.closeTarget', { targetId });
      throw error;
    }
  }

  /** Takes on a popup that waits for its debugger. Commands keep their order, so it is guarded before it runs. */
  static adopt(session: CdpSession, targetId: string, options: TabOptions): Tab {
    const tab = new Tab(session, targetId, options);
    Promise.all([tab.equip(session), tab.prepare(), session.send('Runtime.runIfWaitingForDebugger')]).catch(() =>
      tab.close(),
    );
    return tab;
  }

  /** Stops the page. Leaving it costs as much as a third of a render, so that waits until it is known to be needed. */
  async retirePage(): Promise<void> {
    this.guard = refuse;
    if (this.options.script) this.retiredOrigin = await this.session.evaluate<string>(invocation(retire));
  }

  /** Leaves a retired page, unless `next` is of the same origin and so has nothing to fear from it. */
  async leavePage(next?: URL): Promise<void> {
    const origin = this.retiredOrigin;
    this.retiredOrigin = undefined;
    // Going to a fragment might not load a new document.
    if (origin === undefined || (origin === next?.origin && !next.href.includes('#'))) return;
    const { errorText } = await this.session.send('Page.navigate', { url: PARKED });
    if (errorText) throw new CdpError(errorText);
    await this.session.evaluate("window.name = ''");
    await this.session.send('Page.resetNavigationHistory');
  }

  /** Has the tab's garbage collected once there is enough. Chrome itself lets it grow to hundreds of MB. */
  noteGarbage(bytes: number): void {
    this.garbage += bytes;
    if (this.garbage < MAX_GARBAGE_BYTES) return;
    this.garbage = 0;
    this.session.tell('HeapProfiler.collectGarbage');
  }

  /** An older Chrome gives one to a tab that was to be hidden. */
  hasWindow(): Promise<boolean> {
    return this.session.connection.browser.send('Browser.getWindowForTarget', { targetId: this.id }).then(
      () => true,
      () => false,
    );
  }

  close(): void {
    this.guard = refuse;
    this.session.connection.browser.tell('Target.closeTarget', { targetId: this.id });
  }

  private async prepare(): Promise<unknown> {
    const { session } = this;
    session.on('Page.javascriptDialogOpening', ({ type }) =>
      session.tell('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' }),
    );
    if (!this.options.script) {
      return Promise.all([
        session.send('Emulation.setScriptExecutionDisabled', { value: true }),
        session.send('Page.setBypassCSP', { enabled: true }),
      ]);
    }
    const viewport = { width: 1280, height: 900, deviceScaleFactor: 1, mobile: false };
    return Promise.all([
      // A background tab's timers are slowed unless it believes that it has the focus.
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      session.send('Emulation.setDeviceMetricsOverride', viewport),
    ]);
  }

  /** What the tab needs, and again each frame that runs in a process of its own. */
  private equip(session: CdpSession): Promise<unknown> {
    const { script, userAgent, documentsOnly } = this.options;
    session.on('Fetch.requestPaused', (request) => this.guard(session, request));
    // Windows sign-in is answered before this. A password prompt is cancelled, which yields the 401 itself.
    session.on('Fetch.authRequired', ({ requestId }) =>
      session.tell('Fetch.continueWithAuth', { requestId, authChallengeResponse: { response: 'CancelAuth' } }),
    );
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      const child = session.connection.session(sessionId);
      // A child that cannot be equipped is never resumed.
      (targetInfo.type === 'iframe' ? this.equip(child) : Promise.resolve())
        .then(() => child.send('Runtime.runIfWaitingForDebugger'))
        .catch(() => {});
    });
    const patterns = documentsOnly ? [{ resourceType: 'Document' as const }] : undefined;
    const children = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: 'iframe' }] };
    return Promise.all([
      session.send('Fetch.enable', { patterns, handleAuthRequests: true }),
      session.send('Page.enable'),
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 2048 }),
      // A service worker would answer requests unseen.
      session.send('Network.setBypassServiceWorker', { bypass: true }),
      userAgent && session.send('Emulation.setUserAgentOverride', { userAgent }),
      script && session.send('Page.addScriptToEvaluateOnNewDocument', { source: script, runImmediately: true }),
      script && session.send('Target.setAutoAttach', children),
    ]);
  }
}
