import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../common/call-context.js';
import { CallerSettings } from '../../common/config/caller.settings.js';
import { FairQueue } from '../../common/fair-queue.js';
import { HttpRefusal } from '../../common/http/http-refusal.js';
import { parseAddress } from '../../common/net/address.js';
import { Store } from '../../common/store/store.js';
import { BadCredential } from './bad-credential.js';

const WINDOW_MS = 60_000;
/** With one check at a time, a throttled address gets twenty guesses a second. */
const PAUSE_MS = 50;
const LANE = { slots: 1, waitingPerKey: 200, what: 'a check' };
const DOOR = { waitingPerKey: 1000, what: 'a check' };

export interface Attempt {
  address: string;
  secret: string;
  /** The check is local, and no number of guesses would pass it. */
  skipsLane: boolean;
}

/** One machine has a whole IPv6 /64 to send from. */
function networkOf(address: string): string {
  const parsed = parseAddress(address);
  return parsed?.kind() === 'ipv6' ? parsed.toByteArray().slice(0, 8).join('.') : address;
}

function tooMany(cause: string, ms: number): HttpRefusal {
  const seconds = Math.ceil(ms / 1000);
  const message = `${cause} Too many bad credentials came from your address. Mend yours, or try again in ${seconds} s.`;
  return new HttpRefusal(429, message, { headers: { 'retry-after': String(seconds) } });
}

const placeIn = (queue: FairQueue): Promise<() => void> =>
  queue.acquire('', new AbortController().signal).catch(() => {
    throw tooMany('Your credential was not checked.', LANE.waitingPerKey * PAUSE_MS);
  });

/**
 * Slows an address that keeps sending bad credentials, without shutting out the colleagues who share it:
 * a credential that has worked before passes at once, and a new one waits its turn to be checked.
 */
@Injectable()
export class GuessThrottle {
  private readonly proven = new LRUCache<string, true>({ max: 20_000 });
  /** A burst would be checked whole before its first failure is counted. So only as many go at once as may fail. */
  private readonly doors = new LRUCache<string, FairQueue>({ max: 10_000 });
  private readonly lanes = new LRUCache<string, FairQueue>({ max: 10_000, ttl: WINDOW_MS });

  constructor(
    private readonly settings: CallerSettings,
    private readonly store: Store,
  ) {}

  async check({ address, secret, skipsLane }: Attempt, verify: () => Promise<Caller>): Promise<Caller> {
    if (this.settings.AUTH_MAX_FAILURES === 0) return verify();
    const digest = hash('sha256', secret);
    // Once it expires, its holder needs the 401 that makes a client renew it.
    if (this.proven.get(digest)) return verify();

    const network = networkOf(address);
    const release = skipsLane ? undefined : await this.turnOf(network);
    try {
      const caller = await verify();
      this.proven.set(digest, true);
      return caller;
    } catch (error) {
      const isBad = error instanceof BadCredential;
      // While the provider is down, a wrong guess at a static token ends in its 503.
      const mayBeGuess = isBad ? !error.genuine : !skipsLane && error instanceof HttpRefusal && error.status === 503;
      const throttledMs = mayBeGuess ? await this.countFailure(network) : undefined;
      throw isBad && throttledMs !== undefined ? tooMany(error.message, throttledMs) : error;
    } finally {
      release?.();
    }
  }

  private async turnOf(network: string): Promise<() => void> {
    const door = this.doors.get(network) ?? new FairQueue({ ...DOOR, slots: this.settings.AUTH_MAX_FAILURES });
    this.doors.set(network, door);
    const leaveDoor = await placeIn(door);
    const lane = this.lanes.get(network);
    if (!lane) return leaveDoor;
    leaveDoor();
    const leaveLane = await placeIn(lane);
    return () => setTimeout(leaveLane, PAUSE_MS);
  }

  /** Resolves with the time until the count starts anew, if the network is now throttled. */
  private async countFailure(network: string): Promise<number | undefined> {
    const { count, resetInMs } = await this.store.count(`failures:${network}`, WINDOW_MS);
    if (count <= this.settings.AUTH_MAX_FAILURES) return undefined;
    this.lanes.set(network, this.lanes.get(network) ?? new FairQueue(LANE));
    return resetInMs;
  }
}
