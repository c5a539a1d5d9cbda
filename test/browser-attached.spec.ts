import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { testFolder } from './support/folder.js';
import { scratchFolder, startGateway } from './support/gateway.js';
import { startInternet } from './support/internet.js';
import { startIntranet } from './support/intranet.js';
import { startSignedIn } from './support/modes.js';
import { SECRET, scriptedRoutes } from './support/scripted-pages.js';
import { article, redirect, reply, startSite } from './support/site.js';
import { startTunnel } from './support/tunnel.js';
import { behindNtlm } from './support/windows-sign-in.js';

const SOON = 30_000;

let intranet;
let setup;

beforeAll(async () => {
  intranet = await startIntranet(scriptedRoutes());
  setup = await startSignedIn('cdp', intranet.signIn(), { ...intranet.env, INTRANET_HOSTS: '127.0.0.1,wiki.lan.test' });
});

afterAll(() => Promise.all([setup.stop(), intranet.stop()]));

const urlsOfTabs = async () => (await setup.chrome.tabs()).map(({ url }) => url);

test('the debugging port is never read, even on a listed host', async () => {
  expect((await setup.read(`${setup.chrome.endpoint}/json/list`)).text).toMatch(/^url_blocked: .*debugging port/);
});

test('tabs that a crash left are closed, and the person’s stuck tab is neither waited for nor touched', async () => {
  const own = await startSite({
    '/': `<script>fetch('/asked'); setTimeout(() => { confirm('Keep?'); fetch('/answered') })</script>`,
  });
  onTestFinished(own.stop);
  const tab = await (await fetch(`${setup.chrome.endpoint}/json/new?${own.origin}/`, { method: 'PUT' })).json();
  await vi.waitFor(() => expect(own.requests.map(({ url }) => url)).toContain('/asked'), SOON);
  const before = (await urlsOfTabs()).filter((url) => !url.includes('websearch-gateway')).sort();

  expect((await setup.read(`${intranet.wiki.origin}/shell`)).text).toContain(SECRET);
  setup.read(`${intranet.wiki.origin}/spins`, { format: 'screenshot' }).catch(() => {});
  await vi.waitFor(async () => expect(await urlsOfTabs()).toContain(`${intranet.wiki.origin}/spins`), SOON);
  await setup.restart('SIGKILL');
  await vi.waitFor(async () => expect((await urlsOfTabs()).sort()).toEqual(before), SOON);

  expect((await setup.read(`${intranet.wiki.origin}/shell`)).text).toContain(SECRET);
  await setup.restart();
  await vi.waitFor(async () => expect((await urlsOfTabs()).sort()).toEqual(before), SOON);
  expect(own.requests.map(({ url }) => url)).not.toContain('/answered');
  await fetch(`${setup.chrome.endpoint}/json/close/${tab.id}`);
});

test('a site behind NTLM is read with the credentials that the person’s Chrome holds', async () => {
  const greeting = (user) => reply(article('Home', `The canteen greets ${user}.`));
  const site = await startSite({ '*': behindNtlm(greeting) });
  onTestFinished(site.stop);
  await setup.chrome.use(async (context) => {
    const page = await context.newPage();
    await page.goto(`http://reader:secret@${site.host}/`);
    await page.close();
  });
  expect((await setup.read(`${site.origin}/fetched`)).text).toContain('greets reader.');
  const modes = site.requests.filter(({ url }) => url === '/fetched').map(({ headers }) => headers['sec-fetch-mode']);
  expect(modes).not.toContain('navigate');
  expect((await setup.read(`${site.origin}/shown`, { render: 'always' })).text).toContain('greets reader.');
});

test('a site that answers /robots.txt with a page is fetched from, and that page loads nothing', async () => {
  const other = await startSite();
  const page = `<meta http-equiv="refresh" content="0;url=${other.origin}/meta"><img src="${other.origin}/picture">`;
  const headers = { refresh: `0;url=${other.origin}/header`, link: `<${other.origin}/link>; rel=preload; as=script` };
  const site = await startSite({ ...scriptedRoutes(), '/robots.txt': reply(page, headers, 404) });
  onTestFinished(() => Promise.all([site.stop(), other.stop()]));
  for (const path of ['/static', '/timer', '/static']) await setup.read(site.origin + path);
  expect(site.requests.at(-1).headers['sec-fetch-mode']).toBe('same-origin');
  expect(other.requests).toEqual([]);
});

test('a redirect is followed on a plain http host, where render: always asks only once', async () => {
  const site = await startSite({ '/link': redirect('/page'), '/page': article('Linked') });
  onTestFinished(site.stop);
  const link = `http://wiki.lan.test:${site.port}/link`;
  expect((await setup.read(link, { render: 'always' })).text).toContain('quarterly');
  expect(site.requests.filter(({ url }) => url === '/link')).toHaveLength(1);
  expect((await setup.read(link)).text).toContain('quarterly');
});

test('a page saves nothing to the person’s download folder', async () => {
  const [profile, downloads] = [scratchFolder(), testFolder()];
  mkdirSync(join(profile, 'Default'));
  writeFileSync(join(profile, 'Default/Preferences'), JSON.stringify({ download: { default_directory: downloads } }));
  const binary = reply('User-agent: *', { 'content-type': 'application/octet-stream' });
  const files = await startSite({ '/robots.txt': binary, '/': article('Files') });
  const env = { ...intranet.env, INTRANET_HOSTS: `${intranet.wiki.host},${files.host}` };
  const desk = await startSignedIn('cdp', intranet.signIn(), env, { profile });
  onTestFinished(() => Promise.all([desk.stop(), files.stop()]));
  expect((await desk.read(files.origin)).text).toContain('quarterly');
  const blob = `URL.createObjectURL(new Blob(['x'], { type: 'application/zip' }))`;
  const added = (name, properties) =>
    `document.body.appendChild(Object.assign(document.createElement('${name}'), ${properties}))`;
  for (const script of [
    `${added('a', `{ href: ${blob}, download: 'a.zip' }`)}.click()`,
    added('iframe', `{ src: ${blob} }`),
    added('iframe', `{ src: 'data:application/zip,x' }`),
    `location = ${blob}`,
  ]) {
    intranet.routes['/saves'] = `<p>${SECRET}</p><script>${script}; setTimeout(() => {}, 500)</script>`;
    expect((await desk.read(`${intranet.wiki.origin}/saves`, { render: 'always' })).text).toContain(SECRET);
    expect(readdirSync(downloads), script).toEqual([]);
  }
});

test('a silent tunnel is noticed, public reads go on, and the next endpoint that answers takes over', async () => {
  const [tunnel, spare] = [await startTunnel(setup.chrome.port), await startTunnel(setup.chrome.port)];
  const news = await startSite(scriptedRoutes());
  const internet = await startInternet({ 'news.test': news });
  const CDP_ENDPOINT = `127.0.0.1:${await freePort()},${tunnel.endpoint},${spare.endpoint}`;
  const gateway = await startGateway({ ...intranet.env, ...internet.env, CDP_ENDPOINT, READ_TIMEOUT_MS: 50_000 });
  onTestFinished(() => Promise.all([gateway.stop(), news.stop(), internet.stop()]));
  const text = async () => (await gateway.read(`${intranet.wiki.origin}/page`)).text;
  expect(await text()).toContain('confidential');

  tunnel.silent = spare.silent = true;
  expect(await text()).toMatch(/^browser_unavailable: .*silent/);
  expect(await text()).toMatch(/^browser_unavailable: /);
  expect(await gateway.health()).toMatchObject({ status: 'degraded', checks: { browser: { state: 'unavailable' } } });
  expect((await gateway.read('http://news.test/static')).text).toContain('quarterly');
  expect((await gateway.read('http://news.test/shell')).text).toMatch(/^browser_unavailable: /);

  spare.silent = false;
  await vi.waitFor(async () => expect((await gateway.health()).checks.browser.state).toBe('ready'), SOON);
  expect(await text()).toContain('confidential');
});
