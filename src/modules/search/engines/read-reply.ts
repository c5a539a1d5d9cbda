import type { HttpReply } from '../../../common/net/http-reply.js';
import { cleanHits } from '../results/clean-hits.js';
import type { Failure } from '../source.js';
import type { Engine, Parsed } from './engine.js';
import { linkTarget } from './link-target.js';

const UNRECOGNISED: Failure = { outcome: 'unrecognised', reason: 'its reply was not a result page' };

function statusFailure(status: number): Failure {
  const reason = `it answered HTTP ${status}`;
  if (status === 403) return { outcome: 'blocked', reason, wantsBrowser: true };
  return { outcome: status === 429 ? 'blocked' : 'failed', reason };
}

export function retryAfterMs({ headers: { 'retry-after': value = '' } }: HttpReply): number | undefined {
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** What an engine's reply amounts to. Having no usable hit is never taken for "no results". */
export function readReply(engine: Engine, status: number, body: Uint8Array): Parsed {
  const text = Buffer.from(body.buffer, body.byteOffset, body.byteLength).toString();
  const parsed = engine.parse({ status, text });
  if (parsed && 'reason' in parsed) return parsed;
  if (status >= 300) return statusFailure(status);
  if (parsed?.outcome !== 'results') return parsed ?? UNRECOGNISED;
  const hits = cleanHits(parsed.hits.map(({ title, url, snippet }) => ({ title, url: linkTarget(url), snippet })));
  return hits.length > 0 ? { ...parsed, hits } : UNRECOGNISED;
}
