import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { BrowserSettings } from '../../common/config/browser.settings.js';
import { ReachSettings } from '../../common/config/reach.settings.js';
import { GatewayError } from '../../common/gateway-error.js';
import { EgressService } from '../policy/egress.service.js';
import { PolicyService } from '../policy/policy.service.js';
import { BrowserContext } from './browser-context.js';
import type { CdpSession } from './cdp/session.js';
import { confine } from './page-scripts/confine.js';
import { invocation } from './page-scripts/page-state.js';
import { unpainted } from './page-scripts/unpainted.js';
import { watch } from './page-scripts/watch.js';
import { watchWork } from './page-scripts/watch-work.js';
import type { BrowserLink } from './providers/provider.js';
import { SocksProxy } from './proxy/socks-proxy.js';
import { tether } from './relay/tether.js';
import { publicPolicy, signedInPolicy } from './tabs/content-security.js';
import { RequestRules } from './visit/request-rules.js';

type Link = Omit<BrowserLink, 'close'>;

/** Chrome skips a proxy for loopback addresses unless told otherwise. */
const NO_BYPASS = '<-loopback>';

const addressOf = (port: number) => `socks5://127.0.0.1:${port}`;

export const proxyFlags = (proxy: SocksProxy) => [
  `--proxy-server=${addressOf(proxy.port)}`,
  `--proxy-bypass-list=${NO_BYPASS}`,
];

/** Makes browser contexts, each behind the proxy of its kind. */
@Injectable()
export class ContextFactory implements OnApplicationShutdown {
  private readonly proxies = new Map<boolean, Promise<SocksProxy>>();
  private readonly tethers = new WeakMap<CdpSession, WeakMap<SocksProxy, number>>();

  constructor(
    private readonly settings: BrowserSettings,
    private readonly reach: ReachSettings,
    private readonly policy: PolicyService,
    private readonly egress: EgressService,
    private readonly rules: RequestRules,
  ) {}

  /** An empty context, which vanishes with the connection. */
  async create(link: Link, { listed }: { listed: boolean }): Promise<BrowserContext> {
    // An attached Chrome reaches listed hosts by its own network.
    return this.createBehind(link, listed, listed && link.attended ? undefined : await this.proxy({ listed }));
  }

  /** The same, behind a given proxy, which only the hosts in `direct` skip. */
  async createBehind(link: Link, listed: boolean, proxy?: SocksProxy, direct: string[] = []): Promise<BrowserContext> {
    const { browser } = link.connection;
    const proxyBypassList = [NO_BYPASS, ...direct].join(';');
    const route = proxy && { proxyServer: addressOf(await this.portFor(link, proxy)), proxyBypassList };
    const options = { disposeOnDetach: true, ...route };
    const { browserContextId } = await browser.send('Target.createBrowserContext', options);
    await browser.send('Browser.setDownloadBehavior', { behavior: 'deny', browserContextId });
    return this.wrap(link, listed, proxy, browserContextId);
  }

  /** The context of the browser's profile, which holds the login. */
  ofProfile(link: Link, proxy?: SocksProxy): BrowserContext {
    return this.wrap(link, true, proxy);
  }

  proxy({ listed }: { listed: boolean }): Promise<SocksProxy> {
    const proxy = this.proxies.get(listed) ?? this.startProxy(listed);
    this.proxies.set(listed, proxy);
    return proxy;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.allSettled([...this.proxies.values()].map(async (proxy) => (await proxy).close()));
  }

  /** The port at which the browser finds `proxy` on its own loopback. */
  private async portFor({ attended, connection: { browser } }: Link, proxy: SocksProxy): Promise<number> {
    const { relay, proxyPort } = this.settings;
    if (!relay || !attended) return proxy.port;
    const ports = this.tethers.get(browser) ?? new WeakMap<SocksProxy, number>();
    this.tethers.set(browser, ports);
    const port = ports.get(proxy) ?? (await tether(browser, relay, proxyPort, proxy));
    ports.set(proxy, port);
    return port;
  }

  private wrap({ connection, userAgent, onTab }: Link, listed: boolean, proxy?: SocksProxy, id?: string) {
    const scriptFor = (pictures: boolean) => {
      const policy = listed
        ? signedInPolicy([this.reach.INTRANET_HOSTS, this.reach.SSO_HOSTS], pictures)
        : publicPolicy(pictures);
      const watching = [...(pictures ? [] : [unpainted]), watch, watchWork].map((script) => invocation(script));
      return [invocation(confine, policy), ...watching].join(';');
    };
    return new BrowserContext({
      browser: connection.browser,
      id,
      listed,
      proxy,
      userAgent,
      scriptFor,
      onTab,
    });
  }

  private async startProxy(listed: boolean): Promise<SocksProxy> {
    const proxy = new SocksProxy(
      this.egress,
      listed ? this.rules.admitListedConnection : this.rules.admitPublicConnection,
    );
    const isTunnelled = !listed && !this.settings.relay;
    const chosen = isTunnelled ? this.settings.BROWSER_PROXY_PORT : undefined;
    // Only a tunnel needs a known port. A Chrome on this machine is served as well by any free one.
    const port = chosen ?? (isTunnelled && this.settings.mode === 'cdp' ? this.settings.proxyPort : 0);
    await proxy.listen(port).catch((cause) => {
      if (!chosen) return proxy.listen(0);
      this.proxies.delete(listed);
      throw new GatewayError(
        'browser_unavailable',
        `BROWSER_PROXY_PORT=${chosen} cannot be listened on (${cause.code}).`,
      );
    });
    this.policy.reserve({ host: 'localhost', port: proxy.port }, 'the gateway itself');
    return proxy;
  }
}
