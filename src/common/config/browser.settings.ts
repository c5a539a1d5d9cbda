import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { relayUrl } from '../net/relay-access.js';
import { withScheme } from '../net/scheme.js';
import { Check, hasScheme, List, LongSecret, OneOf, Setting, WebUrl, WholeNumber } from './setting.decorators.js';

const BROWSER_MODES = ['cdp', 'storagestate', 'persistent'] as const;

export type BrowserMode = (typeof BROWSER_MODES)[number];

export class BrowserSettings {
  @Setting(
    'Where the shared login lives: `cdp`, `storagestate` or `persistent`. Passkeys and device-bound sign-in need `cdp`. When unset, it follows from a set `CDP_ENDPOINT`, then an existing state file, then an existing profile.',
  )
  @OneOf(BROWSER_MODES)
  BROWSER_MODE?: BrowserMode;

  @Setting('Debugging ports of Chrome for `cdp`, tried in order. When unset: `http://127.0.0.1:9222`.', {
    secret: true,
  })
  @List()
  @Check((endpoints: string[]) =>
    endpoints.every((endpoint) => hasScheme(withScheme(endpoint, 'http'), ['http', 'https', 'ws', 'wss']))
      ? undefined
      : 'must list URLs such as http://127.0.0.1:9222',
  )
  CDP_ENDPOINT?: string[];

  @Setting('Loopback port of the proxy through which an attached Chrome loads public pages. When unset: 9223.')
  @WholeNumber(1, 65_535)
  BROWSER_PROXY_PORT?: number;

  @Setting('Says that `CDP_ENDPOINT` is a `websearch-gateway relay`, and is the token which that relay demands.', {
    secret: true,
  })
  @LongSecret()
  BROWSER_RELAY_TOKEN?: string;

  @Setting('The saved login for `storagestate`. Replacing it renews the login, also in `persistent`.')
  STORAGE_STATE_FILE = './auth.json';

  @Setting('The browser profile for `persistent`.')
  BROWSER_PROFILE_DIR = './.profile';

  @Setting('The Chrome, Edge or Chromium to start. When unset, an installed one is found.')
  @Check((path: string) => (existsSync(path) ? undefined : 'names a program that does not exist'))
  BROWSER_PATH?: string;

  @Setting(
    'Pages that load in tabs at once. Further ones wait, taking turns by caller. A tab takes about 40 MB, and what its page needs.',
  )
  @WholeNumber(1, 64)
  BROWSER_MAX_TABS = 6;

  @Setting('The page at which `login` starts. When unset: the first portal, else the first engine.')
  @WebUrl()
  LOGIN_START_URL?: string;

  @Setting('How long the live view on the admin page stays open.')
  @WholeNumber(1000, 3_600_000)
  LIVE_VIEW_TIMEOUT_MS = 600_000;

  /** Unset while there is no login of any kind. */
  get mode(): BrowserMode | undefined {
    if (this.BROWSER_MODE) return this.BROWSER_MODE;
    if (this.CDP_ENDPOINT) return 'cdp';
    if (existsSync(this.STORAGE_STATE_FILE)) return 'storagestate';
    return existsSync(join(this.BROWSER_PROFILE_DIR, 'Default')) ? 'persistent' : undefined;
  }

  get proxyPort(): number {
    return this.BROWSER_PROXY_PORT ?? 9223;
  }

  /** Where the gateway attaches. A relay does the failing over itself. */
  get endpoints(): URL[] {
    return this.relay ? [this.relay] : this.chromeEndpoints;
  }

  get relay(): URL | undefined {
    const [endpoint] = this.chromeEndpoints;
    const token = this.mode === 'cdp' && this.BROWSER_RELAY_TOKEN;
    return endpoint && token ? relayUrl(endpoint, token) : undefined;
  }

  get chromeEndpoints(): URL[] {
    return (this.CDP_ENDPOINT ?? ['127.0.0.1:9222']).map((endpoint) => new URL(withScheme(endpoint, 'http')));
  }
}
