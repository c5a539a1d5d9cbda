import { isUtf8 } from 'node:buffer';
import type { Protocol } from 'devtools-protocol';
import { z } from 'zod';
import { GatewayError } from '../../../common/gateway-error.js';
import { decodeTextFile } from '../../../common/text-file.js';
import type { CdpSession } from '../cdp/session.js';

const SAME_SITE = { strict: 'Strict', lax: 'Lax', none: 'None', no_restriction: 'None' } as const;

/** Playwright's form. Browser extensions export the same with other spellings of expiry and SameSite. */
const cookie = z
  .object({
    name: z.string(),
    value: z.string(),
    domain: z.string().trim().min(1),
    path: z.string().default('/'),
    expires: z.number().nullish(),
    expirationDate: z.number().nullish(),
    httpOnly: z.boolean().default(false),
    secure: z.boolean().default(false),
    sameSite: z.string().nullish(),
    partitionKey: z.string().optional().catch(undefined),
    _crHasCrossSiteAncestor: z.boolean().optional(),
  })
  .transform(({ expires, expirationDate, sameSite, ...rest }) => ({
    ...rest,
    expires: expires || expirationDate || -1,
    sameSite: SAME_SITE[sameSite?.toLowerCase() as keyof typeof SAME_SITE] ?? 'Lax',
  }));

const origin = z.looseObject({
  origin: z.url({ protocol: /^https?$/ }),
  localStorage: z.array(z.object({ name: z.string(), value: z.string() })).default([]),
});

const storageState = z.preprocess(
  (value) => (Array.isArray(value) ? { cookies: value } : value),
  z.looseObject({ cookies: z.array(cookie).max(10_000), origins: z.array(origin).max(500).default([]) }),
);

export type StorageState = z.output<typeof storageState>;
export type Cookie = StorageState['cookies'][number];

export const MAX_STATE_BYTES = 33_554_432;

export const unusableLogin = (cause: string) => new GatewayError('invalid_input', `The login file ${cause}.`);

/** The text of a login file. One that an editor saved in a local code page would otherwise load with garbled values. */
export function decodeState(bytes: Buffer): string {
  const text = decodeTextFile(bytes);
  if (text.includes('\ufffd') && !isUtf8(bytes))
    throw unusableLogin('has a letter that cannot be read: save it as UTF-8');
  return text;
}

/** A fault names a place in the file and never a value, since the values are the login. */
export function parseStorageState(text: string): StorageState {
  if (text.trim() === '') throw unusableLogin('is empty');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    throw unusableLogin(`is not valid JSON${position ? ` at character ${position}` : ', or is cut off'}`);
  }
  const { data, error } = storageState.safeParse(json);
  if (data) return data;
  const [issue] = error.issues;
  throw unusableLogin(`is not a browser storage state (${issue?.path.join('.') || 'top level'}: ${issue?.message})`);
}

export function toBrowserCookie(saved: Cookie): Protocol.Network.CookieParam {
  const { expires, sameSite, partitionKey, _crHasCrossSiteAncestor: hasCrossSiteAncestor = true, ...rest } = saved;
  return {
    ...rest,
    expires: expires > 0 ? expires : undefined,
    // Chrome drops a cookie that is `None` without being secure; other browsers export such cookies.
    sameSite: sameSite === 'None' && !saved.secure ? undefined : sameSite,
    partitionKey: partitionKey ? { topLevelSite: partitionKey, hasCrossSiteAncestor } : undefined,
  };
}

function fromBrowserCookie(live: Protocol.Network.Cookie): Cookie {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax', partitionKey } = live;
  const partition = partitionKey && {
    partitionKey: partitionKey.topLevelSite,
    _crHasCrossSiteAncestor: partitionKey.hasCrossSiteAncestor,
  };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

export async function cookiesOf(browser: CdpSession, browserContextId?: string): Promise<Cookie[]> {
  return (await browser.send('Storage.getCookies', { browserContextId })).cookies.map(fromBrowserCookie);
}

/** Those of `others` for which `cookies` has none of the same name and place. */
export function missingFrom(cookies: Cookie[], others: Cookie[]): Cookie[] {
  const keyOf = ({ name, domain, path, partitionKey }: Cookie) => JSON.stringify([name, domain, path, partitionKey]);
  const present = new Set(cookies.map(keyOf));
  return others.filter((other) => !present.has(keyOf(other)));
}
