import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { relayUrl } from '../src/common/net/relay-access.js';
import { runCommand, scratchFolder, startGateway } from './support/gateway.js';
import { startInternet } from './support/internet.js';
import { startIntranet } from './support/intranet.js';
import { startRelay } from './support/relay.js';
import { SCRIPTED, SECRET } from './support/scripted-pages.js';
import { startSite } from './support/site.js';
import { eventually } from './support/waiting.js';

const cwd = scratchFolder();
let intranet, site, chrome, relay, a, b;

/** Each replica has an internet of its own, which shows whose proxy a page came through. */
async function startReplica() {
  const internet = await startInternet({ 'app.example': site });
  const gateway = await startGateway({ ...intranet.env, ...relay.env, ...internet.env });
  gateway.exited.then(internet.stop);
  return Object.assign(gateway, { internet });
}

const readWiki = (replica, path, args) => replica.read(intranet.wiki.origin + path, args);
const renderPublic = (replica, name) => replica.read(`http://app.example/${name}`, { render: 'always' });
const tabs = async () => (await (await fetch(`${chrome}/json/list`)).json()).map(({ url }) => url);

beforeAll(async () => {
  [intranet, site] = await Promise.all([startIntranet(), startSite({ '*': SCRIPTED['/shell'] })]);
  Object.assign(intranet.routes, { '/rotate': intranet.rotate, '/app': SCRIPTED['/shell'] });
  writeFileSync(join(cwd, 'auth.json'), JSON.stringify(intranet.signIn()));
  chrome = `http://127.0.0.1:${await freePort()}`;
  relay = await startRelay(chrome, { launch: true, cwd });
  [a, b] = await Promise.all([startReplica(), startReplica()]);
  await eventually(() => expect(relay.stderr).toContain('login loaded'));
});

afterAll(async () => {
  await Promise.all([a, b, relay, intranet, site].map((part) => part?.stop()));
  rmSync(cwd, { recursive: true, force: true, maxRetries: 10 });
});

test('replicas share one login, so a cookie rotated through one holds for the other', async () => {
  expect((await readWiki(a, '/rotate')).page).toContain('Rotated');
  expect((await readWiki(b, '/plans')).page).toContain('confidential text of /plans');
  expect((await readWiki(b, '/app')).page).toContain(SECRET);
  expect(intranet.state.signIns).toBe(0);
  expect(intranet.wiki.requests.at(-1).headers['user-agent']).not.toContain('Headless');
});

test('a public page is loaded through the replica that asked for it', async () => {
  const pages = await Promise.all([renderPublic(a, 'for-a'), renderPublic(b, 'for-b')]);
  for (const { text } of pages) expect(text).toContain(SECRET);
  const asked = ({ internet }) => new Set(internet.requests.flatMap(({ url }) => /for-\w/.exec(url) ?? []));
  expect([asked(a), asked(b)]).toEqual([new Set(['for-a']), new Set(['for-b'])]);
});

test('the relay serves nobody without its token, and no connection that it did not announce', async () => {
  const statusOf = async (url, upgrade) => {
    const headers = upgrade && { connection: 'upgrade', upgrade };
    const [reply] = await once(get(String(url).replace('ws:', 'http:'), { headers }), 'response');
    return reply.resume().statusCode;
  };
  const url = new URL(`http://127.0.0.1:${relay.port}/json/version`);
  expect(await statusOf(url)).toBe(426);
  expect(await statusOf(url, 'websocket')).toBe(401);
  expect(await statusOf(relayUrl(url, 'another token'), 'socks')).toBe(401);
  expect(await statusOf(relayUrl(url, relay.env.BROWSER_RELAY_TOKEN), 'socks')).toBe(404);
  expect(await runCommand(['relay'])).toMatchObject({ code: 1, stderr: expect.stringContaining('RELAY_TOKEN') });
});

test('the relay refuses the gateways’ CDP_ENDPOINT, which leads to itself', async () => {
  const port = await freePort();
  const env = { ...relay.env, CDP_ENDPOINT: `127.0.0.1:${port}` };
  const { code, stderr } = await runCommand(['relay', '--port', port], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('the relay’s own port')]);
});

test('a killed replica’s tabs are closed, and the other’s are left alone', async () => {
  const doomed = await startReplica();
  onTestFinished(doomed.stop);
  const waiting = [];
  intranet.routes['/data'] = (_request, response) => waiting.push(response);
  intranet.routes['/slow'] = SCRIPTED['/shell'].replace('<script>', '<script src="/data"></script><script>');
  const lost = readWiki(doomed, '/slow?doomed', { render: 'always' }).catch(() => 'lost');
  await eventually(async () => expect((await tabs()).join()).toContain('doomed'));
  const kept = readWiki(a, '/slow?kept', { render: 'always' });
  await eventually(async () => expect((await tabs()).join()).toContain('kept'));
  doomed.child.kill('SIGKILL');
  await eventually(async () => expect((await tabs()).join()).not.toContain('doomed'));
  intranet.routes['/data'] = '';
  for (const response of waiting) response.end();
  expect([await lost, (await kept).text]).toEqual(['lost', expect.stringContaining(SECRET)]);
});

test('the login outlives the relay, and replicas come back to it by themselves', async () => {
  const [session] = intranet.state.wiki;
  await eventually(() => expect(readFileSync(join(cwd, '.profile/gateway-cookies.json'), 'utf8')).toContain(session));
  await relay.stop();
  await eventually(async () => expect((await readWiki(a, '/down')).text).toMatch(/^browser_unavailable: /));
  relay = await startRelay(chrome, { launch: true, cwd, port: relay.port, proxyPort: relay.proxyPort });
  await eventually(async () => expect((await readWiki(a, '/up')).text).toContain('confidential text of /up'));
  expect((await renderPublic(a, 'again')).text).toContain(SECRET);
  expect(intranet.state.signIns).toBe(0);
});
