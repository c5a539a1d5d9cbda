import { once } from 'node:events';
import { Agent, fetch as plainFetch } from 'undici';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { freePort } from '../../bench/ports.mjs';
import { createAuthority } from '../support/certificates.js';
import { configFile } from '../support/config-file.js';
import { startGateway } from '../support/gateway.js';
import { launchBrowser, signInAs, startIdentityProvider } from '../support/identity-provider.js';
import { connectBySignIn } from '../support/oauth-client.js';
import { startNginx, startOauth2Proxy } from '../support/proxies.js';
import { article, reply, startSite } from '../support/site.js';

const PROXY_AUTH_SECRET = 'the-secret-that-only-the-proxy-has';
const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };

let tls;
let dispatcher;
let browser;

const fetch = (url, init) => plainFetch(url, { redirect: 'manual', ...init, dispatcher });

beforeAll(async () => {
  const authority = await createAuthority();
  tls = await authority.issue(['127.0.0.1']);
  dispatcher = new Agent({ connect: { ca: authority.pem } });
  browser = await launchBrowser();
});

afterAll(() => Promise.all([browser.close(), dispatcher.destroy()]));

/** The shipped proxies in front of whatever `start` starts, with an identity provider for both. */
function behindProxies({ withSignIn }, start) {
  const setup = {};
  const running = [];
  beforeAll(async () => {
    const [port, inner] = [await freePort(), await freePort()];
    const origin = `https://127.0.0.1:${port}`;
    const client = { client_id: 'proxy', client_secret: 'secret', redirect_uris: [`${origin}/oauth2/callback`] };
    const idp = await startIdentityProvider({ clients: [client] });
    const upstream = await start({ origin, idp });
    running.push(idp, upstream);
    const env = {
      PROXY_AUTH_SECRET,
      OIDC_ISSUER: idp.origin,
      PROXY_CLIENT_ID: client.client_id,
      PROXY_CLIENT_SECRET: client.client_secret,
      OAUTH2_PROXY_COOKIE_SECRET: 'c'.repeat(32),
    };
    if (withSignIn) running.push(await startOauth2Proxy({ port: inner, upstream: upstream.port, env }));
    running.push(await startNginx({ port, upstream: withSignIn ? inner : upstream.port, tls }));
    Object.assign(setup, { origin, idp, upstream });
  });
  afterAll(() => Promise.all(running.map((part) => part.stop())));
  return setup;
}

async function signedInPage(origin, user) {
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  onTestFinished(() => page.close());
  await page.goto(`${origin}/admin`);
  await signInAs(page, user);
  await page.waitForURL(`${origin}/admin**`);
  return page;
}

describe.each([
  ['nginx', false],
  ['nginx and oauth2-proxy', true],
])('the gateway behind %s', (_name, withSignIn) => {
  let site;
  beforeAll(async () => {
    site = await startSite({ '*': article('Plan') });
    return site.stop;
  });
  const setup = behindProxies({ withSignIn }, ({ origin, idp }) =>
    startGateway({
      ...idp.env,
      PROXY_AUTH_SECRET,
      PUBLIC_URL: origin,
      TRUSTED_PROXIES: '127.0.0.1',
      ALLOWED_GROUPS: 'staff',
      API_TOKENS: 'static-token',
      INTRANET_HOSTS: site.host,
      ANONYMOUS_NETWORKS: '192.0.2.0/24',
    }),
  );
  const post = (body, headers) => fetch(`${setup.origin}/mcp`, { method: 'POST', headers, body: JSON.stringify(body) });

  test('a client signs in from the bare URL, and sees progress before the page has answered', async () => {
    const { client } = await connectBySignIn(`${setup.origin}/mcp`, browser, 'staffer', { fetch });
    const progress = new EventTarget();
    const hasProgress = once(progress, 'seen');
    site.routes['/held'] = (...exchange) => hasProgress.then(() => reply(article('Held'))(...exchange));
    const onprogress = () => progress.dispatchEvent(new Event('seen'));
    const call = { name: 'read_webpage', arguments: { url: `${site.origin}/held` } };
    expect((await client.callTool(call, undefined, { onprogress })).content[0].text).toContain('Held');
  });

  test('a session’s event stream opens at once', async () => {
    const headers = { authorization: 'Bearer static-token' };
    const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    const session = (await post({ ...PING, method: 'initialize', params }, headers)).headers.get('mcp-session-id');
    const stream = await fetch(`${setup.origin}/mcp`, { headers: { ...headers, 'mcp-session-id': session } });
    expect([stream.status, stream.headers.get('content-type')]).toEqual([200, 'text/event-stream']);
    await stream.body.cancel();
  });

  test('a token with 200 groups passes, and so does a health probe', async () => {
    const groups = [...Array.from({ length: 200 }, () => crypto.randomUUID()), 'staff'];
    expect((await post(PING, { authorization: `Bearer ${await setup.idp.mint({ groups })}` })).status).toBe(200);
    expect((await fetch(`${setup.origin}/health`)).status).toBe(200);
  });

  test.each([{ 'x-forwarded-user': 'recruiter', 'x-forwarded-groups': 'staff' }, { 'x-forwarded-for': '192.0.2.7' }])(
    'a client’s own %j counts for nothing',
    async (headers) => {
      expect((await post(PING, headers)).status).toBe(401);
    },
  );

  if (withSignIn) {
    test('a person who signed in at the proxy calls under their own name, if their group may', async () => {
      const params = { name: 'read_webpage', arguments: { url: site.origin } };
      const statusFor = async (user) => {
        const { request } = await signedInPage(setup.origin, user);
        const options = { data: { ...PING, method: 'tools/call', params }, headers: { 'x-forwarded-groups': 'staff' } };
        return (await request.post(`${setup.origin}/mcp`, options)).status();
      };
      expect([await statusFor('recruiter'), await statusFor('outsider')]).toEqual([200, 403]);
      const line = expect.objectContaining({ user: 'recruiter@corp.test', credential: 'proxy', outcome: 'ok' });
      await vi.waitFor(() => expect(setup.upstream.logs()).toContainEqual(line), { timeout: 30_000 });
    });
  }
});

describe('the admin page behind both proxies', () => {
  const setup = behindProxies({ withSignIn: true }, ({ origin }) => {
    const env = { PROXY_AUTH_SECRET, PUBLIC_URL: origin, TRUSTED_PROXIES: '127.0.0.1', ALLOWED_GROUPS: 'staff' };
    return startGateway({ ...env, ...configFile({ admins: { groups: ['search-admins'] } }) });
  });

  test('an admin by rule uploads a login and gets the live view, and a colleague gets neither', async () => {
    await (await signedInPage(setup.origin, 'staffer')).getByText('is no administrator').waitFor();
    const page = await signedInPage(setup.origin, 'administrator');
    const file = { name: 'auth.json', mimeType: 'application/json', buffer: Buffer.from('{"cookies":[]}') };
    await page.getByLabel('Or upload').setInputFiles(file);
    await page.getByRole('button', { name: 'Upload', exact: true }).click();
    await page.getByText('The new login is in use').waitFor();
    await page.getByLabel('Sign in here').fill(setup.origin);
    await page.keyboard.press('Enter');
    await page.getByText('is the gateway itself').waitFor();
    await page.getByRole('button', { name: 'Cancel' }).click();
    await vi.waitFor(() => expect(setup.upstream.stderr).toContain('live view closed'), { timeout: 30_000 });
  });
});

describe('what both proxies pass on under /admin, seen by a server that records it', () => {
  const setup = behindProxies({ withSignIn: true }, async () => {
    const recorder = await startSite({
      '/admin/events': (_request, response) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: event\n\n'),
      '*': '<p>Admin',
    });
    new WebSocketServer({ server: recorder.server }).on('connection', (socket, { headers }) => {
      socket.send(`${headers['x-forwarded-user']} ${headers['x-forwarded-groups']} ${headers['x-proxy-secret']}`);
      socket.close();
    });
    return recorder;
  });

  test('an upload of a login keeps its token, and nothing else gets through without a sign-in', async () => {
    const headers = { authorization: 'Bearer admin-token', 'x-forwarded-user': 'administrator' };
    const upload = await fetch(`${setup.origin}/admin/login`, { method: 'POST', headers, body: 'x'.repeat(2_000_000) });
    expect(upload.status).toBe(200);
    const arrived = setup.upstream.requests.at(-1).headers;
    expect([arrived.authorization, arrived['x-forwarded-user']]).toEqual(['Bearer admin-token', undefined]);
    expect((await fetch(`${setup.origin}/admin/login`)).status).toBe(302);
    expect((await fetch(`${setup.origin}/admin`, { headers: { 'x-forwarded-uri': '/mcp' } })).status).toBe(302);
  });

  test('an event stream and a WebSocket reach a signed-in administrator', async () => {
    const page = await signedInPage(setup.origin, 'administrator');
    const firstMessages = () =>
      Promise.all(
        [new EventSource('/admin/events'), new WebSocket(`wss://${location.host}/admin/screen`)].map(
          (source) => new Promise((resolve) => source.addEventListener('message', ({ data }) => resolve(data))),
        ),
      );
    const identity = `administrator@corp.test staff,search-admins ${PROXY_AUTH_SECRET}`;
    expect(await page.evaluate(firstMessages)).toEqual(['event', identity]);
  });
});
