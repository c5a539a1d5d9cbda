import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { SignJWT } from 'jose';
import Provider from 'oidc-provider';
import { chromium } from 'playwright-core';
import { freePort } from '../../bench/ports.mjs';
import { browserPath, OFFLINE } from './chrome.js';
import { startSite } from './site.js';

export const AUDIENCE = 'websearch';

const GROUPS = { staffer: ['staff'], recruiter: ['staff', 'hr'], administrator: ['staff', 'search-admins'] };

export function signingKey(alg = 'RS256') {
  const type = { RS256: 'rsa', PS256: 'rsa', ES256: 'ec', EdDSA: 'ed25519' }[alg];
  const pair = generateKeyPairSync(type, { modulusLength: 2048, namedCurve: 'P-256' });
  return { ...pair, alg, kid: randomUUID() };
}

function configuration({ keys, format, clients }) {
  const resourceServer = () => ({ scope: 'search', audience: AUDIENCE, accessTokenFormat: format() });
  const gateway = { client_id: 'gateway', client_secret: 'a secret: 100%+', grant_types: [], response_types: [] };
  return {
    clients: [{ ...gateway, redirect_uris: [] }, ...clients],
    jwks: { keys: keys.map(({ privateKey, kid, alg }) => ({ ...privateKey.export({ format: 'jwk' }), kid, alg })) },
    cookies: { keys: ['test'] },
    scopes: ['openid', 'offline_access', 'search'],
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    conformIdTokenClaims: false,
    ttl: { AccessToken: 3600, IdToken: 3600, RefreshToken: 3600, Grant: 3600, Session: 3600, Interaction: 3600 },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@corp.test`, email_verified: true, groups: GROUPS[sub] ?? [] }),
    }),
    extraTokenClaims: (_context, { accountId }) => ({ groups: GROUPS[accountId] ?? [] }),
    issueRefreshToken: () => true,
    features: {
      registration: { enabled: true },
      introspection: { enabled: true },
      revocation: { enabled: true },
      resourceIndicators: { enabled: true, getResourceServerInfo: resourceServer, useGrantedResource: () => true },
    },
  };
}

/** A real OpenID provider on loopback. Any password signs in, and the user's name picks their groups. */
export async function startIdentityProvider({ clients = [], keys = [signingKey()] } = {}) {
  let handle;
  const serve = (request, response) => (idp.isDown ? request.socket.destroy() : handle(request, response));
  // The port stays free while it is stopped, so that it can come back.
  const site = await startSite({ '*': serve }, { port: await freePort() });
  const idp = {
    ...site,
    isDown: false,
    /** Of the access tokens that it issues: `jwt` or `opaque`. */
    format: 'jwt',
    env: { OIDC_ISSUER: site.origin, OIDC_AUDIENCE: AUDIENCE, OIDC_REQUIRED_SCOPES: 'search' },
    introspection: { OIDC_CLIENT_ID: 'gateway', OIDC_CLIENT_SECRET: 'a secret: 100%+' },
    asked: (path) => site.requests.filter(({ url }) => url === path).length,
    /** Publishes these keys alone, and signs with the first. */
    useKeys(published) {
      idp.keys = published;
      const options = configuration({ keys: published, format: () => idp.format, clients });
      handle = new Provider(site.origin, options).callback();
    },
    /** A token in this provider's name with any claims, such as it would never issue itself. */
    mint(claims = {}, { key = idp.keys[0], header } = {}) {
      const exp = Math.floor(Date.now() / 1000) + 3600;
      const usual = { iss: site.origin, aud: AUDIENCE, sub: 'staffer', scope: 'search', groups: ['staff'], exp };
      const token = new SignJWT({ ...usual, ...claims });
      return token.setProtectedHeader({ alg: key.alg, kid: key.kid, typ: 'JWT', ...header }).sign(key.privateKey);
    },
  };
  idp.useKeys(keys);
  return idp;
}

export const launchBrowser = () => chromium.launch({ executablePath: browserPath(), args: OFFLINE });

/** Fills in the provider's sign-in and consent pages, as a person would. */
export async function signInAs(page, user) {
  await page.fill('[name=login]', user);
  await page.fill('[name=password]', 'any');
  await page.click('button[type=submit]');
  await page.getByRole('button', { name: 'Continue' }).click();
}
