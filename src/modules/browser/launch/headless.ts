import { Injectable } from '@nestjs/common';
import { BrowserSettings } from '../../../common/config/browser.settings.js';
import { ReachSettings } from '../../../common/config/reach.settings.js';
import { Log } from '../../../common/logging/log.js';
import type { BrowserLink } from '../providers/provider.js';
import { findBrowser } from './find-browser.js';
import { launch } from './launch.js';
import { prepareProfile } from './profile.js';

const UNUSED_FEATURES = [
  // These keep a page, or a process for it, around after the tab has moved on.
  'BackForwardCache',
  'ProactivelySwapBrowsingInstance',
  'RenderDocument',
  'SpareRendererForSitePerProcess',
  // These make requests, or draw browser interface, that nobody asked for.
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'AutofillServerCommunication',
  'OptimizationHints',
  'MediaRouter',
  'Translate',
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'InitialWebUI',
  // It passes each request through another thread, to spare a main thread that here has nothing to draw.
  'BackgroundResourceFetch',
];

const FLAGS = [
  '--headless',
  '--disable-gpu',
  '--mute-audio',
  '--hide-scrollbars',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-background-timer-throttling',
  '--js-flags=--max-old-space-size=512',
  // UDP would bypass the proxy.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-quic',
  `--disable-features=${UNUSED_FEATURES}`,
];

/** Starts the gateway's own browser. */
@Injectable()
export class Headless {
  readonly executable: string | undefined;

  constructor(
    settings: BrowserSettings,
    private readonly reach: ReachSettings,
    private readonly log: Log,
  ) {
    this.executable = settings.BROWSER_PATH ?? findBrowser();
  }

  async start(profile: string, flags: string[]): Promise<BrowserLink> {
    prepareProfile(profile, this.reach.NODE_EXTRA_CA_CERTS);
    const browser = await launch({ executable: this.executable, profile, flags: [...FLAGS, ...flags], log: this.log });
    // A session that a site has tied to the browser which signed in must still be honoured here.
    const { userAgent } = await browser.connection.browser.send('Browser.getVersion');
    return { ...browser, userAgent: userAgent.replace('HeadlessChrome', 'Chrome') };
  }
}
