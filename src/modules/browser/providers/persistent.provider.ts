import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Injectable } from '@nestjs/common';
import { writePrivateFile } from '../../../common/atomic-file.js';
import { BrowserSettings } from '../../../common/config/browser.settings.js';
import { ServerSettings } from '../../../common/config/server.settings.js';
import { GatewayError } from '../../../common/gateway-error.js';
import { Log } from '../../../common/logging/log.js';
import { StatusBoard } from '../../../common/status-board.js';
import type { BrowserContext } from '../browser-context.js';
import { ContextFactory, proxyFlags } from '../context.factory.js';
import { Headless } from '../launch/headless.js';
import { foreignSystemOf, isProfileInUse } from '../launch/profile.js';
import { CookieKeeper } from '../login/cookie-keeper.js';
import { restore } from '../login/restore.js';
import { readStateText, StateFile, stateText } from '../login/state-file.js';
import { type Cookie, cookiesOf, missingFrom, parseStorageState } from '../login/storage-state.js';
import type { SocksProxy } from '../proxy/socks-proxy.js';
import type { BrowserProvider, OpenBrowser } from './provider.js';

/** Chrome forgets cookies without an expiry when it exits, and recent ones when it is killed. This file has them all. */
export const cookieFileOf = (profile: string) => join(profile, 'gateway-cookies.json');

const COOKIE_DATABASES = ['Default/Cookies', 'Default/Network/Cookies'];

const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** The gateway's own browser, on a profile that keeps everything a site stores. */
@Injectable()
export class PersistentProvider implements BrowserProvider {
  readonly hasLogin = true;
  readonly isRemote = false;
  private readonly profile: string;
  private readonly handover: StateFile;
  private running?: { context: BrowserContext; keeper: CookieKeeper; ready: Promise<void> };

  constructor(
    settings: BrowserSettings,
    server: ServerSettings,
    private readonly headless: Headless,
    private readonly contexts: ContextFactory,
    private readonly board: StatusBoard,
    private readonly log: Log,
  ) {
    this.profile = resolve(settings.BROWSER_PROFILE_DIR);
    this.handover = new StateFile(settings.STORAGE_STATE_FILE, server.DATA_DIR);
  }

  /** While the gateway holds the profile, a new login arrives as `auth.json`. */
  start(): () => void {
    return this.handover.watch(() => this.takeOver());
  }

  async open(): Promise<OpenBrowser> {
    const cookieFile = cookieFileOf(this.profile);
    // Beside a profile that was signed in to by hand, a state file is a leftover rather than a newer login.
    const savedAt = changedAt(cookieFile) || changedAt(join(this.profile, 'Local State'));
    const isProfileNewer = COOKIE_DATABASES.some((path) => changedAt(join(this.profile, path)) > changedAt(cookieFile));
    await this.checkProfile(cookieFile);
    const { flags, proxy } = await this.network();
    const link = await this.headless.start(this.profile, flags);
    try {
      // Chrome drops cookies without an expiry when its last window closes, so one stays open.
      await link.connection.browser.send('Target.createTarget', { url: 'about:blank' });
      const context = this.contexts.ofProfile(link, proxy);
      if (existsSync(cookieFile)) await this.restoreCookies(context, cookieFile, isProfileNewer);
      const save = (cookies: Cookie[]) => writePrivateFile(cookieFile, stateText({ cookies }));
      const keeper = await new CookieKeeper(context, save, this.log).begin();
      const running = { context, keeper, ready: Promise.resolve() };
      this.running = running;
      if (changedAt(this.handover.path) > savedAt) this.takeOver();
      return {
        ...link,
        listedContext: () => running.ready.then(() => context),
        touch: () => keeper.touch(),
        close: async () => {
          if (this.running === running) this.running = undefined;
          await keeper.flush();
          await link.close();
        },
      };
    } catch (error) {
      await link.close();
      throw error;
    }
  }

  protected async network(): Promise<{ flags: string[]; proxy?: SocksProxy }> {
    const proxy = await this.contexts.proxy({ listed: true });
    return { flags: proxyFlags(proxy), proxy };
  }

  private async checkProfile(cookieFile: string): Promise<void> {
    if (await isProfileInUse(this.profile)) {
      throw new GatewayError(
        'browser_unavailable',
        'The browser profile is in use by another program: a second gateway, `login` or Chrome. The operator can close that, or set another BROWSER_PROFILE_DIR.',
      );
    }
    const system = foreignSystemOf(this.profile);
    if (!system) return;
    const cause = `The browser profile was made on ${system}, and its cookies cannot be decrypted on another operating system.`;
    // Opening it would make Chrome throw the cookies away.
    if (!existsSync(cookieFile)) {
      const remedy =
        'The operator can run `websearch-gateway login` there and copy auth.json, with BROWSER_MODE=storagestate.';
      throw new GatewayError('browser_unavailable', `${cause} ${remedy}`);
    }
    this.log.warn(`${cause} The gateway’s own copy of them is used instead.`);
  }

  /** Where the profile was written last, say by a sign-in by hand, the file only fills in what it lacks. */
  private async restoreCookies(context: BrowserContext, cookieFile: string, isProfileNewer: boolean): Promise<void> {
    try {
      const saved = parseStorageState(readStateText(cookieFile)).cookies;
      const present = isProfileNewer ? await cookiesOf(context.options.browser) : [];
      await restore(context, { cookies: missingFrom(present, saved), origins: [] });
    } catch (error) {
      this.log.error('the profile’s saved cookies were not restored', { file: cookieFile, error });
    }
  }

  private takeOver(): void {
    const { running } = this;
    if (!running) return;
    running.ready = running.ready
      .then(async () => {
        const { state } = this.handover.read();
        // Tried in a scratch context first, so that a refusal cannot leave the profile half replaced.
        const origins = state.origins.map(({ origin, localStorage }) => ({ origin, localStorage }));
        const scratch = await this.contexts.create(
          { connection: running.context.options.browser.connection },
          { listed: true },
        );
        await restore(scratch, { ...state, origins }).finally(() => scratch.close());
        await restore(running.context, state);
        await running.keeper.flush({ evenIfUnchanged: true });
        this.log.info('login loaded', { file: this.handover.path, cookies: state.cookies.length });
        this.board.announceLogin();
      })
      .catch((error) =>
        this.log.error('new login refused; the previous one stays', { why: GatewayError.from(error).message }),
      );
  }
}
