import { once } from 'node:events';
import { connect, type LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { createSecureContext } from 'node:tls';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Agent, type Dispatcher, Pool, ProxyAgent } from 'undici';
import { ReachSettings } from '../../common/config/reach.settings.js';
import { withDeadline } from '../../common/deadline.js';
import { endpointOf, parseAddress } from '../../common/net/address.js';
import { isLocalName } from './address-kind.js';
import { type Lane, notPublic, PolicyService, type Target } from './policy.service.js';
import { proxyChooser } from './proxy-choice.js';
import { Resolver } from './resolver.js';

/** Where only the proxy can resolve public names, the local resolver may stay silent rather than refuse. */
const LOOKUP_BEFORE_PROXY = { ms: 1000, message: 'The local resolver did not answer.' };

const CONNECT_TIMEOUT_MS = 10_000;

// Each call's own deadline covers headers and body.
const POOL_OPTIONS = { keepAliveTimeout: 15_000, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 131_072 };

/** Every outbound connection: resolves the name, has the policy check each address, and connects to those. */
@Injectable()
export class EgressService implements OnApplicationShutdown {
  readonly proxyFor: (target: Target) => string | undefined;
  private readonly dispatchers = new Map<string, Dispatcher>();
  /** Trusts the company’s own root certificate too. */
  readonly tls;

  constructor(
    private readonly policy: PolicyService,
    private readonly resolver: Resolver,
    reach: ReachSettings,
  ) {
    this.proxyFor = proxyChooser(reach);
    const ca = reach.trustedRoots;
    this.tls = ca ? { secureContext: createSecureContext({ ca }) } : {};
  }

  async dispatcherFor(target: Target): Promise<Dispatcher> {
    const proxy = this.proxyFor(target);
    if (proxy) await this.admitByName(target);
    return this.dispatcher(proxy ?? target.lane, () => (proxy ? this.proxyAgent(proxy) : this.agent(target.lane)));
  }

  /** A bare connection to the target, directly or tunnelled through its proxy. */
  async connect(target: Target): Promise<Duplex> {
    const proxy = this.proxyFor(target);
    if (proxy) {
      await this.admitByName(target);
      return this.tunnel(new URL(proxy), target);
    }
    const { host, port } = target;
    const socket = connect({ host, port, lookup: this.checkedLookup(target), autoSelectFamily: true, noDelay: true });
    const timedOut = Object.assign(new Error('connect timed out'), { code: 'ETIMEDOUT' });
    await once(
      socket.setTimeout(CONNECT_TIMEOUT_MS, () => socket.destroy(timedOut)),
      'connect',
    );
    return socket.setTimeout(0);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  private async tunnel({ origin, username, password }: URL, { url, port }: Target): Promise<Duplex> {
    const pool = this.dispatcher(`tunnel ${origin}`, () => new Pool(origin, { connect: this.tls }));
    const path = `${url.hostname}:${port}`;
    const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
    const headers = { host: path, ...(username && { 'proxy-authorization': `Basic ${credentials}` }) };
    const { socket, statusCode } = await pool.connect({ origin, path, headers });
    if (statusCode === 200) return socket;
    socket.destroy();
    throw new Error(`Proxy refused the tunnel (${statusCode})`);
  }

  private dispatcher(key: string, create: () => Dispatcher): Dispatcher {
    const dispatcher = this.dispatchers.get(key) ?? create();
    this.dispatchers.set(key, dispatcher);
    return dispatcher;
  }

  /** One agent per lane, so that a connection checked for one lane is never reused by another. */
  private agent(lane: Lane): Dispatcher {
    return new Agent({
      factory: (origin) => {
        const url = new URL(origin);
        const lookup = this.checkedLookup({ ...endpointOf(url), url, lane });
        return new Pool(origin, { ...POOL_OPTIONS, connect: { ...this.tls, lookup, autoSelectFamily: true } });
      },
    });
  }

  private proxyAgent(uri: string): Dispatcher {
    // Proxies commonly allow tunnels to port 443 only, so plain http is forwarded instead.
    return new ProxyAgent({ ...POOL_OPTIONS, uri, proxyTunnel: false, requestTls: this.tls, proxyTls: this.tls });
  }

  /** The socket connects to what this returns, so a name cannot change its answer between check and use. */
  private checkedLookup(target: Target): LookupFunction {
    return (_host, _options, done) => {
      this.resolver
        .resolve(target.host)
        .then((addresses) => {
          for (const { address } of addresses) this.policy.admitAddress(target, address);
          return addresses;
        })
        .then(
          (addresses) => done(null, addresses),
          (error) => done(error, []),
        );
    };
  }

  /** For when a proxy or an attached Chrome picks the address: checks what the name is known to be here. */
  async admitByName(target: Target): Promise<void> {
    if (parseAddress(target.host)) return;
    if (target.lane === 'public' && isLocalName(target.host)) throw notPublic(target);
    const addresses = await withDeadline(LOOKUP_BEFORE_PROXY, () => this.resolver.resolve(target.host)).catch(() => []);
    for (const { address } of addresses) this.policy.admitAddress(target, address);
  }
}
