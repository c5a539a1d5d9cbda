import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { createAuthority } from './support/certificates.js';
import { scratchFolder, startGateway } from './support/gateway.js';
import { startInternet } from './support/internet.js';
import { article, redirect, reply, startSite } from './support/site.js';

const LOCAL_DNS = { NODE_OPTIONS: `--import ${new URL('./support/local-dns.mjs', import.meta.url)}` };
const PAGE = article('Report');
const cwd = scratchFolder();
let authority, wiki, news, secure, unlisted, internet, gateway;

async function ownSite(routes, options) {
  const site = await startSite(routes, options);
  onTestFinished(site.stop);
  return site;
}

async function ownGateway(env) {
  const own = await startGateway({ ...LOCAL_DNS, ...env });
  onTestFinished(own.stop);
  return own;
}

const read = (url, through = gateway) => through.read(url, { render: 'never', fresh: true });
const failure = async (url, through) => {
  const { isError, text } = await read(url, through);
  expect(isError).toBe(true);
  return text;
};

/** Gives `site` a new path that `handler` answers, and returns its URL. */
function serve(handler, site = wiki) {
  const path = `/${Object.keys(site.routes).length}`;
  site.routes[path] = handler;
  return `${site === news ? 'http://news.test' : site.origin}${path}`;
}

beforeAll(async () => {
  authority = await createAuthority();
  [wiki, news, unlisted] = await Promise.all([1, 2, 3].map(() => startSite({ '/': PAGE })));
  secure = await startSite({ '/': PAGE }, { tls: await authority.issue(['secure.test', 'tls.lan.test']) });
  internet = await startInternet({ 'news.test': news, 'secure.test': secure, 'blocked.test': unlisted });
  writeFileSync(join(cwd, 'company root.pem'), authority.pem);
  writeFileSync(join(cwd, '.env'), 'NODE_EXTRA_CA_CERTS=company root.pem\n');
  const proxy = internet.env.HTTPS_PROXY.replace('//', '//agent:p%40ss-secret@');
  const env = {
    ...LOCAL_DNS,
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: '.lan.test,direct.test',
    INTRANET_HOSTS: `${wiki.host},wiki.lan.test,tls.lan.test`,
    BLOCKED_HOSTS: 'blocked.test',
    MAX_PAGE_BYTES: 100_000,
  };
  gateway = await startGateway(env, { cwd });
});

afterAll(async () => {
  await Promise.all([gateway, internet, wiki, news, secure, unlisted].map((part) => part?.stop()));
  rmSync(cwd, { recursive: true, force: true });
});

test('keeps its connection to a site between reads', async () => {
  const site = await ownSite({ '*': PAGE });
  const connected = vi.fn();
  site.server.on('connection', connected).keepAliveTimeout = 60_000;
  for (const path of 'abc') expect((await read(`http://wiki.lan.test:${site.port}/${path}`)).page).toContain('figures');
  expect(connected).toHaveBeenCalledOnce();
});

describe('compression and size', () => {
  const encoded = (coding, body) => serve(reply(body, { 'content-encoding': coding }));

  test.each([
    ['gzip', gzipSync],
    ['X-GZIP', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
    ['gzip, br', (text) => brotliCompressSync(gzipSync(text))],
    ['identity', String],
  ])('reads %s', async (coding, compress) => {
    expect((await read(encoded(coding, compress(PAGE)))).page).toContain('figures');
    expect(wiki.requests.at(-1).headers['accept-encoding']).toMatch(/gzip.*br/);
  });

  test('stops a decompression bomb', async () => {
    const bomb = gzipSync(gzipSync(Buffer.alloc(50_000_000, 'a')));
    expect(await failure(encoded('gzip, gzip', bomb))).toMatch(/^too_large: .*MAX_PAGE_BYTES/);
  });

  test('refuses a declared length over the limit without waiting for the body', async () => {
    const url = serve((_, response) => response.writeHead(200, { 'content-length': 100_001 }).flushHeaders());
    expect(await failure(url)).toMatch(/^too_large: /);
  });

  test('hangs up on an endless body', async () => {
    const closed = vi.fn();
    const url = serve((_, response) => {
      const more = () => response.write('<p>more</p>'.repeat(10_000));
      response.on('drain', more).on('close', closed);
      more();
    });
    expect(await failure(url)).toMatch(/^too_large: /);
    await vi.waitFor(() => expect(closed).toHaveBeenCalled(), 30_000);
  });
});

describe('redirects', () => {
  test.each([301, 302, 303, 307, 308])('follows %i and reports where it ended', async (status) => {
    const { page, meta } = await read(serve(reply('', { location: '/' }, status)));
    expect(page).toContain('figures');
    expect(meta.finalUrl).toBe(`${wiki.origin}/`);
  });

  test('gives up on a loop', async () => {
    expect(await failure(serve((request, response) => redirect(request.url)(request, response)))).toMatch(
      /^http_error: .* redirects more than/,
    );
  });

  test.each([
    ['an unlisted private address', () => unlisted.origin, /INTRANET_HOSTS/],
    ['a name that resolves to one', () => `http://other.lan.test:${unlisted.port}`, /INTRANET_HOSTS/],
    ['a blocked host', () => 'http://blocked.test/', /BLOCKED_HOSTS/],
    ['a file', () => `file://${cwd}/.env`, /Only http and https/],
    ['a sign-out address', () => `http://wiki.lan.test:${unlisted.port}/logout`, /sign-out/],
    ['the gateway', () => `http://wiki.lan.test:${gateway.port}/health`, /the gateway itself/],
  ])('refuses %s, asked for or on a later hop', async (_, target, cause) => {
    for (const url of [target(), serve(redirect(serve(redirect(target()))))]) {
      const text = await failure(url);
      expect(text).toMatch(/^url_blocked: /);
      expect(text).toMatch(cause);
    }
    expect(unlisted.requests).toEqual([]);
  });

  test('a public page cannot lead to a listed host, and the refusal names the target', async () => {
    const reached = vi.fn();
    const inside = serve(reached);
    const text = await failure(serve(redirect(`${inside}?ticket=secret`), news));
    expect(text).toMatch(/^url_blocked: /);
    expect(text).toContain(inside);
    expect(text).not.toContain('secret');
    expect(reached).not.toHaveBeenCalled();
  });

  test('a session id in an address reaches no result', async () => {
    wiki.routes['/page;jsessionid=secret'] = article(
      'Page',
      'See <a href="/next;jsessionid=secret">the next page</a> for more.',
    );
    const result = await gateway.read(serve(redirect('/page;jsessionid=secret?ticket=secret')));
    expect(result.page).toContain(`${wiki.origin}/next)`);
    expect(result.meta.finalUrl).toBe(`${wiki.origin}/page`);
    expect(JSON.stringify(result)).not.toContain('secret');
  });

  test('a cookie lasts for one walk, and stays with its own host', async () => {
    const cookies = [];
    const url = serve((request, response) => {
      cookies.push(request.headers.cookie);
      const next = request.headers.cookie ? 'http://news.test/' : request.url;
      redirect(next, { 'set-cookie': ['seen=1', 'also=2'] })(request, response);
    });
    for (let i = 0; i < 2; i++) expect((await read(url)).page).toContain('figures');
    expect(cookies).toEqual([undefined, 'seen=1; also=2', undefined, 'seen=1; also=2']);
    expect(news.requests.at(-1).headers.cookie).toBeUndefined();
  });
});

describe('proxies', () => {
  test.each([
    ['http://news.test/', { method: 'GET', url: 'http://news.test/' }],
    ['secure.test', { method: 'CONNECT', url: 'secure.test:443' }],
  ])('reads %s, a name that only the proxy knows', async (url, request) => {
    expect((await read(url)).page).toContain('figures');
    const headers = { 'proxy-authorization': `Basic ${btoa('agent:p@ss-secret')}` };
    expect(internet.requests.at(-1)).toMatchObject({ ...request, headers });
    expect(JSON.stringify(secure.requests)).not.toContain('proxy-authorization');
  });

  test('hosts in NO_PROXY are resolved and reached directly', async () => {
    const before = internet.requests.length;
    expect((await read(`http://wiki.lan.test:${wiki.port}/`)).page).toContain('figures');
    expect(await failure('http://www.direct.test/')).toMatch(/^unreachable: www.direct.test has no DNS record/);
    expect(internet.requests).toHaveLength(before);
  });

  test('a tunnel that the proxy refuses is blamed on the proxy', async () => {
    expect(await failure('https://unknown.test/')).toMatch(/^unreachable: The proxy would not connect .*502/);
  });

  test('a proxy that wants a password, or is down, is named without its credentials', async () => {
    const proxy = await startSite({ '*': reply('Sign in', {}, 407) });
    proxy.server.on('connect', (_, client) => client.end('HTTP/1.1 407 Who\r\nconnection: close\r\n\r\n'));
    const own = await ownGateway({ HTTPS_PROXY: `agent:wrong-secret@${proxy.host}`, LOG_LEVEL: 'trace' });
    const both = () => Promise.all(['http', 'https'].map((scheme) => failure(`${scheme}://news.test/`, own)));
    const refused = await both();
    await proxy.stop();
    const down = await both();
    await own.stop();
    for (const text of refused) expect(text).toMatch(/^unreachable: The proxy wants a user and password/);
    for (const text of down) expect(text).toContain(`unreachable: The proxy ${proxy.host} cannot be reached`);
    const shown = [...refused, ...down, own.stdout, own.stderr].join();
    for (const secret of ['wrong-secret', btoa('agent:wrong-secret')]) expect(shown).not.toContain(secret);
  });
});

describe('certificates', () => {
  test('the company’s root is trusted when .env names it, and the error says so when not', async () => {
    const url = `https://tls.lan.test:${secure.port}/`;
    expect((await read(url)).page).toContain('figures');
    const own = await ownGateway({ ...internet.env, NO_PROXY: 'lan.test', INTRANET_HOSTS: 'tls.lan.test' });
    for (const each of [url, 'https://secure.test/']) {
      expect(await failure(each, own)).toMatch(/^unreachable: .*does not trust.*NODE_EXTRA_CA_CERTS/);
    }
  });

  test.each([
    ['for another name', 'other.test', {}],
    ['expired', 'tls.lan.test', { notBeforeDate: new Date('2020-01-01'), notAfterDate: new Date('2021-01-01') }],
  ])('one that is %s is refused', async (cause, name, validity) => {
    const site = await ownSite({ '/': PAGE }, { tls: await authority.issue([name], validity) });
    expect(await failure(`https://tls.lan.test:${site.port}/`)).toContain(cause);
    expect(site.requests).toEqual([]);
  });
});

describe('failures name their cause', () => {
  const cutShort = (_, response) =>
    response.writeHead(200, { 'content-length': 999 }).write('<p>', () => response.destroy());

  test.each([
    ['refused the connection', async () => `http://wiki.lan.test:${await freePort()}/`],
    ['does not speak TLS', () => `https://${wiki.host}/`],
    ['closed the connection', () => serve(cutShort)],
    ['not valid HTTP', () => serve(({ socket }) => socket.end('220 mail ready\r\n'))],
    ['damaged', () => serve(reply(gzipSync(PAGE).subarray(0, 40), { 'content-encoding': 'gzip' }))],
  ])('%s', async (cause, url) => {
    expect(await failure(await url())).toMatch(new RegExp(`^unreachable: .*${cause}`));
  });

  test.each([
    [401, /^login_required: /],
    [403, /^http_error: .*403 Forbidden/],
    [404, /^http_error: .*404 Not Found/],
    [429, /^http_error: .*429.*Try again in 7 s/],
    [500, /^http_error: .*500/],
    [503, /^http_error: .*503.*Try again in 7 s/],
  ])('HTTP %i is no content', async (status, expected) => {
    const text = await failure(serve(reply(PAGE, { 'retry-after': '7' }, status)));
    expect(text).toMatch(expected);
    expect(text).not.toContain('figures');
  });

  test('a site that stalls, before or after its headers, times out and is hung up on', async () => {
    const open = new Set();
    const site = await ownSite({
      '*': (request, response) => {
        open.add(response.on('close', () => open.delete(response)));
        if (request.url === '/body') response.write('<p>The start');
      },
    });
    const own = await ownGateway({ INTRANET_HOSTS: site.host, READ_TIMEOUT_MS: 300 });
    for (const path of ['/headers', '/body']) {
      expect(await failure(site.origin + path, own)).toMatch(/^timeout: .*READ_TIMEOUT_MS/);
    }
    await vi.waitFor(() => expect(open.size).toBe(0), 30_000);
  });
});
