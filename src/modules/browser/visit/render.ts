import { setTimeout as sleep } from 'node:timers/promises';
import { tooLarge } from '../../../common/net/http-reply.js';
import { CdpError, type CdpSession } from '../cdp/session.js';
import { type Observation, observe } from '../page-scripts/observe.js';
import { invocation } from '../page-scripts/page-state.js';
import { type Serialized, serialize } from '../page-scripts/serialize.js';
import type { Arrival, Navigation } from './navigation.js';
import { failedWith, isThin, Settling } from './settle.js';
import { Traffic } from './traffic.js';

const STEP_MS = 5;
const OBSERVE = invocation(observe);
/** Models shrink anything taller until its text cannot be read. */
const MAX_SCREENSHOT_HEIGHT = 2400;

export interface RenderOptions {
  maxBytes: number;
  screenshot?: boolean;
  /** When to take the page as it is, settled or not, on the clock of `performance.now()`. */
  latest: number;
}

function trafficOf(session: CdpSession, signal: AbortSignal): () => Traffic {
  let traffic = new Traffic();
  const now = () => performance.now();
  const ended = ({ requestId }: { requestId: string }) => traffic.ended(requestId, now());
  session.listen('Page.frameNavigated', signal, ({ frame }) => {
    if (frame.parentId) traffic.ended(frame.id, now());
    else traffic = new Traffic();
  });
  session.listen('Network.requestWillBeSent', signal, (event) => {
    if (event.type === 'Document' && event.frameId) traffic.opened(event.frameId, now());
    else traffic.started(event, now());
  });
  session.listen('Network.webSocketCreated', signal, ({ requestId }) => traffic.opened(requestId, now()));
  for (const event of ['Page.frameDetached', 'Page.frameStoppedLoading'] as const) {
    session.listen(event, signal, ({ frameId }) => traffic.ended(frameId, now()));
  }
  session.listen('Network.responseReceived', signal, ({ type, response }) => traffic.answered(type, response));
  session.listen('Network.loadingFinished', signal, ended);
  session.listen('Network.loadingFailed', signal, ended);
  session.listen('Network.webSocketFrameReceived', signal, ended);
  session.listen('Network.webSocketClosed', signal, ended);
  return () => traffic;
}

async function screenshotOf(session: CdpSession): Promise<Buffer> {
  const { cssContentSize, cssLayoutViewport } = await session.send('Page.getLayoutMetrics');
  const height = Math.min(cssContentSize.height, MAX_SCREENSHOT_HEIGHT);
  const clip = { x: 0, y: 0, width: cssLayoutViewport.clientWidth, height, scale: 1 };
  const options = { format: 'jpeg', quality: 80, clip, captureBeyondViewport: true } as const;
  return Buffer.from((await session.send('Page.captureScreenshot', options)).data, 'base64');
}

/** Waits until the page that `navigation` shows has settled, through any further documents, and reads it. */
export async function render(
  session: CdpSession,
  navigation: Navigation,
  options: RenderOptions,
  signal: AbortSignal,
): Promise<Arrival> {
  const traffic = trafficOf(session, signal);
  let watched: { shown: Navigation['shown']; settling: Settling } | undefined;
  for (;;) {
    await sleep(STEP_MS, undefined, { signal });
    const { shown } = navigation;
    if (!shown || navigation.underway) continue;
    const hasMovedOn = () => navigation.shown !== shown || navigation.underway;
    if (watched?.shown !== shown) watched = { shown, settling: new Settling(traffic(), performance.now()) };
    if (!watched.settling.wantsLook(performance.now())) continue;
    try {
      const seen = await session.evaluate<Observation>(OBSERVE);
      const now = performance.now();
      if (hasMovedOn() || !(watched.settling.isSettled(seen, now) || now > options.latest)) continue;
      // A page with nothing to show but a refused way out is that refusal.
      if (navigation.refusal && isThin(seen)) throw navigation.refusal;

      const screenshot = options.screenshot ? await screenshotOf(session) : undefined;
      const { html, url, frames } = await session.evaluate<Serialized>(invocation(serialize, options.maxBytes));
      if (hasMovedOn()) continue;
      if (html === null) throw tooLarge(shown.target.url, options.maxBytes);
      // The page may have changed its own path or fragment, but cannot be believed about its origin.
      const own = URL.parse(url);
      const target = own?.origin === shown.target.url.origin ? { ...shown.target, url: own } : shown.target;
      const failure = frames.length === 0 ? failedWith(seen, traffic().refusalFor(target.url.origin)) : undefined;
      const status = failure ?? shown.head.status;
      return { ...shown.head, status, target, body: Buffer.from(html), rendered: { frames, screenshot } };
    } catch (error) {
      // A document that goes away takes the running evaluation with it.
      if (!(error instanceof CdpError && hasMovedOn())) throw error;
    }
  }
}
