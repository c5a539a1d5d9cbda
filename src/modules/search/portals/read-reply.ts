import { parseFields } from '../../../common/json-path.js';
import { CHARSET_WITHIN_BYTES } from '../../extraction/formats/html.format.js';
import { Source } from '../../extraction/formats/source.js';
import { readPage } from '../../extraction/html/page/page.js';
import { judge } from '../../extraction/html/page/verdict.js';
import type { Fetched } from '../../fetch/fetch.service.js';
import { pageFailure } from '../../reader/page-failure.js';
import type { Parsed } from '../engines/engine.js';
import { retryAfterMs } from '../engines/read-reply.js';
import { cleanHits } from '../results/clean-hits.js';
import type { Failure } from '../source.js';
import { type Identity, type Portal, type PortalReply, type PortalSearch, SIGNED_OUT } from './portal.js';

const MAX_IDENTITY_BYTES = 256_000;
/** What a server answers to a way of asking that it does not know. */
const UNKNOWN_REQUEST = [400, 404, 405, 410];

const unrecognised = (what: string): Failure => ({
  outcome: 'unrecognised',
  reason: `${what}. The operator can check its entry in GATEWAY_CONFIG`,
});

function open({ status, headers, body, target, rendered }: Fetched): PortalReply {
  const url = target.url.href;
  const contentType = rendered ? 'text/html; charset=utf-8' : headers['content-type'];
  const source = new Source({ body, contentType, url, view: 'full' });
  const json = /^\s*[[{]/.test(source.head) ? parseFields(source.text()) : undefined;
  if (json) return { status, headers, url, json };
  return { status, headers, url, page: readPage(source.text(CHARSET_WITHIN_BYTES), { url, rendered: !!rendered }) };
}

/** A sign-in page or a challenge, told as it is for any page that the gateway reads. */
function obstacleIn(fetched: Fetched, { page }: PortalReply): Failure | undefined {
  const { code } = pageFailure(fetched.target, fetched, page && judge(page).verdict) ?? {};
  if (code === 'bot_challenge') return { outcome: 'failed', reason: 'it answered with a check for human visitors' };
  return code === 'login_required' ? SIGNED_OUT : undefined;
}

function statusFailure(fetched: Fetched, { asUser }: PortalSearch): Failure {
  const reason = `it answered HTTP ${fetched.status}`;
  if (fetched.status === 429) return { outcome: 'blocked', reason, retryInMs: retryAfterMs(fetched) };
  if (fetched.status === 403 && !asUser) return SIGNED_OUT;
  return UNKNOWN_REQUEST.includes(fetched.status) ? unrecognised(reason) : { outcome: 'failed', reason };
}

/** What a portal's reply to a search amounts to. Having no usable hit is never taken for "no results". */
export function readResults(portal: Portal, fetched: Fetched, search: PortalSearch): Parsed {
  const reply = open(fetched);
  const obstacle = obstacleIn(fetched, reply);
  if (obstacle) return obstacle;
  if (fetched.status >= 300) return statusFailure(fetched, search);
  const parsed = portal.parse(reply, search) ?? unrecognised('its reply holds neither results nor word of none');
  if (parsed.outcome !== 'results') return parsed;
  const absolute = (link: string) => (link && URL.parse(link, reply.url)?.href) ?? '';
  const hits = cleanHits(parsed.hits.map((hit) => ({ ...hit, url: absolute(hit.url) })));
  return hits.length > 0 ? { ...parsed, hits } : unrecognised('its results have no title or no link');
}

/** Why the reply to an identity call does not show a signed-in user, if it does not. */
export function readIdentity(identity: Identity, fetched: Fetched): Failure | undefined {
  // This runs on the main thread, and the start of a long reply is enough to tell a sign-in page.
  const isCut = fetched.body.length > MAX_IDENTITY_BYTES;
  const reply = open({ ...fetched, body: fetched.body.subarray(0, MAX_IDENTITY_BYTES) });
  const obstacle = obstacleIn(fetched, reply);
  if (obstacle) return obstacle;
  if (isCut) return unrecognised('its reply was too long to be about who is signed in');
  if (fetched.status === 403) return SIGNED_OUT;
  if (fetched.status >= 300) return { outcome: 'failed', reason: `it answered HTTP ${fetched.status}` };
  return identity.holds(reply) ? undefined : SIGNED_OUT;
}
