import type { Observation } from '../page-scripts/observe.js';
import type { Traffic } from './traffic.js';

const QUIET_MS = 50;
const LONGEST_WAIT_MS = 250;
/** How long a page that looks unfinished is given to change, and the longest timer waited for otherwise. */
const PATIENCE_MS = 1500;
const CAP_MS = 5000;
/** A page that still waits for data with nothing to show gets longer. */
const LOADING_CAP_MS = 12_000;
/** A clock or a counter moves the length of the text by less. */
const NOISE_CHARS = 15;

export const isThin = ({ prose }: Observation): boolean => prose < 200;

/** The status that stands for a page which could not get its data, and shows only a spinner, a complaint or nothing. */
export function failedWith(seen: Observation, refusal: number | undefined): number | undefined {
  const hasGivenUp = seen.loading || seen.complains || (seen.length === 0 && refusal === 401);
  return isThin(seen) && hasGivenUp ? refusal : undefined;
}

/** Decides when one document has shown what it is going to show. */
export class Settling {
  private length = -Infinity;
  private longest = 0;
  private changedAt = 0;
  private workedAt = 0;
  private lookedAt?: number;

  constructor(
    private readonly traffic: Traffic,
    private readonly startedAt: number,
  ) {}

  /** A look walks the whole page, so it waits until the page could count as quiet, though not for long. */
  wantsLook(now: number): boolean {
    const { lookedAt } = this;
    if (now - (lookedAt ?? this.startedAt) >= LONGEST_WAIT_MS) return true;
    if (this.traffic.isBusy(now, false)) return false;
    const quietAt = this.activeAt + QUIET_MS;
    return lookedAt === undefined || now >= (quietAt > lookedAt ? quietAt : lookedAt + QUIET_MS);
  }

  isSettled(seen: Observation, now: number): boolean {
    this.lookedAt = now;
    // Text that is typed out or streamed grows by little, but unlike a clock it keeps growing.
    if (Math.abs(seen.length - this.length) > NOISE_CHARS || seen.length > this.longest)
      [this.length, this.changedAt] = [seen.length, now - seen.stillMs];
    this.longest = Math.max(this.longest, seen.length);
    const age = now - this.startedAt;
    const unfinished = (isThin(seen) || seen.loading) && !seen.asksForInput;
    this.workedAt = Math.max(this.workedAt, unfinished && seen.animated ? now : now - seen.restedMs);
    const busy = this.traffic.isBusy(now, unfinished) || (seen.parsing && (unfinished || age < PATIENCE_MS));
    if (age > (unfinished && busy ? LOADING_CAP_MS : CAP_MS)) return true;
    if (unfinished && seen.ticking) return false;
    if (busy || (seen.soonestTimer ?? Infinity) <= (unfinished ? CAP_MS : PATIENCE_MS)) return false;

    const mayStillChange = unfinished && (seen.loading || seen.repeats || seen.length === 0);
    return now - this.activeAt >= QUIET_MS && (!mayStillChange || now - this.changedAt >= PATIENCE_MS);
  }

  /** When the page last did something. Work that goes on and on with no result does not count. */
  private get activeAt(): number {
    const resultAt = Math.max(this.changedAt, this.traffic.lastEnd);
    return Math.max(resultAt, Math.min(this.workedAt, resultAt + PATIENCE_MS));
  }
}
