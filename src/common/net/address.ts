import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** The host and port that a connection goes to. `host` is lower-case, with no brackets and no trailing dots. */
export interface Endpoint {
  host: string;
  port: number;
}

export function endpointOf(url: URL): Endpoint {
  const secure = url.protocol === 'https:' || url.protocol === 'wss:';
  return { host: url.hostname.replace(/^\[|\]$|(?<!\.)\.+$/g, ''), port: Number(url.port) || (secure ? 443 : 80) };
}

/** One call asks about the same few addresses a dozen times. */
const parsed = new LRUCache<string, Address>({ max: 1000, memoMethod: (host) => ipaddr.process(host) });

/** The address that `host` spells, with IPv4-mapped IPv6 unwrapped; undefined for a name. */
export function parseAddress(host: string): Address | undefined {
  return isIP(host) ? parsed.memo(host) : undefined;
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host.endsWith('.localhost') || parseAddress(host)?.range() === 'loopback';
}
