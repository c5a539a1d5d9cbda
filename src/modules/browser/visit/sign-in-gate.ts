import { setTimeout as sleep } from 'node:timers/promises';
import { untilAborted } from '../../../common/deadline.js';

const LONGEST_DRAIN_MS = 2000;

/**
 * Lets one call at a time renew an origin's session. Sites keep the state of a sign-in in one cookie, so any other
 * request that is sent to sign in meanwhile would overwrite it and break them both.
 */
export class SignInGate {
  private readonly requests = new Set<Promise<void>>();
  private signingIn?: Promise<unknown>;
  private lastSignInAt = -Infinity;

  /** Runs a request once no sign-in is under way, and tells when it began. */
  async pass<T>(request: () => Promise<T>, signal: AbortSignal): Promise<{ result: T; sentAt: number }> {
    while (this.signingIn) await untilAborted(this.signingIn, signal);
    const sentAt = performance.now();
    const running = request();
    const forget = () => void this.requests.delete(ended);
    const ended: Promise<void> = running.then(forget, forget);
    this.requests.add(ended);
    return { result: await running, sentAt };
  }

  /** Runs `signIn` for a request sent at `sentAt`, unless another call has signed in since. */
  async renew<T>(sentAt: number, signIn: () => Promise<T>, signal: AbortSignal): Promise<T | undefined> {
    while (this.signingIn) await untilAborted(this.signingIn, signal);
    if (this.lastSignInAt > sentAt) return undefined;
    const drained = Promise.race([Promise.all(this.requests), sleep(LONGEST_DRAIN_MS, null, { ref: false })]);
    const attempt = drained.then(signIn).then((result) => {
      this.lastSignInAt = performance.now();
      return result;
    });
    // If this call fails or is cancelled, the next in line tries.
    this.signingIn = Promise.allSettled([attempt]).then(() => {
      this.signingIn = undefined;
    });
    return attempt;
  }
}
