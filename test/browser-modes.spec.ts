import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { startInternet } from './support/internet.js';
import { SIGN_IN_PAGE, startIntranet } from './support/intranet.js';
import { MODES, startSignedIn } from './support/modes.js';
import { SCRIPTED, SECRET, scriptedRoutes } from './support/scripted-pages.js';
import { article, redirect, reply, startSite } from './support/site.js';
import { PASSWORD_ROUTES } from './support/windows-sign-in.js';

const GBK = Buffer.from('<meta charset=gbk><p>\xd6\xd0\xce\xc4\xb2\xe2\xca\xd4', 'latin1');

describe.each(MODES)('in %s mode', (mode) => {
  let intranet;
  let news;
  let internet;
  let setup;
  let closedPort;
  const read = (path, args) => setup.read(intranet.wiki.origin + path, args);
  const signIn = () => ({
    ...intranet.signIn(),
    origins: [{ origin: intranet.wiki.origin, localStorage: [{ name: 'token', value: 'kept' }] }],
  });

  beforeAll(async () => {
    intranet = await startIntranet(scriptedRoutes());
    news = await startSite(scriptedRoutes());
    internet = await startInternet({ 'news.test': news });
    closedPort = await freePort();
    const INTRANET_HOSTS = `${intranet.wiki.host},127.0.0.1:${closedPort}`;
    const env = {
      ...intranet.env,
      ...internet.env,
      INTRANET_HOSTS,
      MAX_PAGE_BYTES: 3_000_000,
      READ_TIMEOUT_MS: 50_000,
    };
    setup = await startSignedIn(mode, signIn(), env);
  });

  afterAll(() => Promise.all([setup.stop(), intranet.stop(), news.stop(), internet.stop()]));

  test('a signed-in page is read without rendering, and no cookie is shown', async () => {
    const result = await read('/handbook');
    expect(result.text).toContain('confidential text of /handbook');
    expect(result.meta.via).toBe('http');
    expect(JSON.stringify(result) + setup.gateway.stderr).not.toContain([...intranet.state.wiki][0]);
    expect((await setup.gateway.health()).checks.browser.state).toBe('ready');
  });

  test('an edit shows on the next read, whatever the site says about caching', async () => {
    for (const render of ['auto', 'always']) {
      for (const version of ['first', 'second']) {
        intranet.routes['/edited'] = reply(article('Edited', `The ${version} version.`), {
          'cache-control': 'max-age=999',
        });
        expect((await read('/edited', { render })).text).toContain(`The ${version} version.`);
      }
    }
  });

  test.each(['directly', 'after a redirect'])('bytes arrive unchanged %s', async (how) => {
    const get = (name, route) => {
      Object.assign(intranet.routes, { [`/${name}`]: route, [`/to-${name}`]: redirect(`/${name}`) });
      return read(how === 'directly' ? `/${name}` : `/to-${name}`);
    };
    const attachment = { 'content-type': 'text/plain', 'content-disposition': 'attachment; filename=a.txt' };
    expect((await get('gbk', reply(GBK))).text).toContain('中文测试');
    expect((await get('file', reply('Saved for later.', attachment))).page).toContain('Saved for later.');
    expect((await get('gone', reply('', {}, 404))).text).toMatch(/^http_error: .*404/);
    const bomb = reply(gzipSync(Buffer.alloc(20_000_000, 'a')), { 'content-encoding': 'gzip' });
    expect((await get('bomb', bomb)).text).toMatch(/^too_large/);
  });

  test('a redirecting link that works only once is read, and leaves nothing in the site’s storage', async () => {
    let uses = 0;
    intranet.routes['/once'] = (request, response) =>
      (uses++ ? reply('Used up.', {}, 410) : redirect('granted?key=a%20b'))(request, response);
    expect((await read('/once#top')).meta.finalUrl).toContain(`${intranet.wiki.origin}/granted?key=a%20b`);
    expect(uses).toBe(1);
    intranet.routes['/caches'] = `<div id="app"></div><script>caches.keys().then((names) => {
      app.innerText = 'There are ' + names.length + ' caches.' })</script>`;
    expect((await read('/caches')).text).toContain('are 0 caches');
  });

  test.each(Object.keys(PASSWORD_ROUTES))('a request for a %s password is login_required', async (scheme) => {
    intranet.routes['/password'] = PASSWORD_ROUTES[scheme];
    expect((await read('/password')).text).toMatch(/^login_required: /);
  });

  test('a host that is down is named as such', async () => {
    expect((await setup.read(`http://127.0.0.1:${closedPort}/`)).text).toMatch(
      /^unreachable: .* refused the connection/,
    );
  });

  test('a redirect to a public host goes on without the login', async () => {
    intranet.routes['/out'] = redirect('http://news.test/static');
    const { meta, text } = await read('/out');
    expect(text).toContain('quarterly');
    expect(meta.finalUrl).toBe('http://news.test/static');
    expect(news.requests.at(-1).headers.cookie).toBeUndefined();
  });

  test.each([...Object.keys(SCRIPTED), '/stored'])('%s is rendered', async (path) => {
    const { text, meta } = await read(path);
    expect(text).toContain(SECRET);
    expect(text).not.toContain('partners use cookies');
    expect(meta.via).toBe('rendered');
  });

  test('a frame of a public host is read anonymously', async () => {
    intranet.routes['/embeds'] =
      '<title>Board</title><iframe src="http://news.test/shell" width="800" height="600"></iframe>';
    expect((await read('/embeds')).text).toContain(SECRET);
  });

  test('a public page is rendered when it needs scripts or refuses a plain client', async () => {
    expect((await setup.read('http://news.test/xhr')).text).toContain(SECRET);
    news.routes['/picky'] = (request, response) =>
      (request.headers['upgrade-insecure-requests'] ? reply(article('Picky')) : reply('Forbidden', {}, 403))(
        request,
        response,
      );
    expect((await setup.read('http://news.test/picky')).text).toContain('quarterly');
    expect((await setup.read('http://news.test/shell', { render: 'never' })).text).toMatch(/^no_content/);
  });

  test('a tab carries nothing from one page into the next', async () => {
    const report =
      'app.innerText = "Carried: " + name + sessionStorage.length + "."; name = sessionStorage.left = "over"';
    intranet.routes['/carrier'] = `<div id="app"></div><script>${report}</script>`;
    for (const path of ['/carrier', '/carrier', '/carrier#/a', '/carrier#/b']) {
      expect((await read(path, { render: 'always' })).text).toContain('Carried: 0.');
    }
  });

  test('a screenshot is an image', async () => {
    const { content } = await read('/shell', { format: 'screenshot' });
    const image = content.find(({ type }) => type === 'image');
    expect(Buffer.from(image.data, 'base64').toString('hex', 0, 3)).toBe('ffd8ff');
  });

  test('64 mixed parallel reads each get their own page', async () => {
    const scripted = (request, response) =>
      reply(
        `<div id="app"></div><script>app.innerHTML = ${JSON.stringify(article('Own', `Text for ${request.url}.`))}</script>`,
      )(request, response);
    const plain = (request, response) => reply(article('Own', `Text for ${request.url}.`))(request, response);
    for (const routes of [intranet.routes, news.routes]) Object.assign(routes, { '/own': plain, '/own-app': scripted });
    const reads = Array.from({ length: 64 }, async (_, n) => {
      const path = `${n % 4 < 2 ? '/own' : '/own-app'}?n=${n}`;
      expect((await setup.read((n % 2 ? intranet.wiki.origin : 'http://news.test') + path)).text).toContain(
        `Text for ${path}.`,
      );
    });
    await Promise.all(reads);
  });

  test.each([false, true])('a lapsed session is renewed once for all who wait (relay: %s)', async (relay) => {
    Object.assign(intranet.state, { relay, signIns: 0 }).wiki.clear();
    const results = await Promise.all(Array.from({ length: 12 }, (_, n) => read(n ? `/page${n}` : '/shell')));
    for (const [n, { text }] of results.entries()) expect(text).toContain(n ? `text of /page${n}.` : SECRET);
    expect(intranet.state.signIns).toBe(1);
  });

  test('a sign-in page on the site itself is never content', async () => {
    intranet.routes['/locked'] = SIGN_IN_PAGE;
    intranet.routes['/drawn'] = `<div id="app"></div><script>app.innerHTML = ${JSON.stringify(SIGN_IN_PAGE)}</script>`;
    expect((await read('/locked')).text).toMatch(/^login_required: /);
    expect((await read('/drawn')).text).toMatch(/^login_required: /);
    expect((await read('/locked', { format: 'screenshot' })).text).toMatch(/^login_required: /);
  });

  test('a rotated cookie survives a restart', async () => {
    intranet.routes['/rotate'] = intranet.rotate;
    intranet.state.sso.clear();
    await read('/rotate');
    await setup.restart();
    expect((await read('/handbook')).text).toContain('confidential');
  });

  test('an expired login is reported, and a new one works without a restart', async () => {
    intranet.expire();
    for (const render of ['auto', 'always', 'never']) {
      expect((await read('/handbook', { render })).text).toMatch(/^login_required: .*websearch-gateway login/);
    }
    await setup.renew(signIn());
    await vi.waitFor(async () => expect((await read('/handbook')).text).toContain('confidential'), 20_000);
  });
});
