import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { FORMATS, search, startEngine } from './support/engines.js';
import { runCommand, startGateway } from './support/gateway.js';
import { startInternet } from './support/internet.js';
import { article, reply, startSite } from './support/site.js';

const [GATEWAY_TOKEN, ADMIN_TOKEN] = ['a-token-for-all-callers', 'a-token-for-the-administrator'];
const waiting = [];
let site, engine, internet, gateway, METRICS_PORT;

beforeAll(async () => {
  site = await startSite({
    '/held': (_request, response) => waiting.push(response),
    '*': reply(article('Salaries'), { 'cache-control': 'max-age=600' }),
  });
  [engine, internet, METRICS_PORT] = [
    await startEngine('searxng'),
    await startInternet({ 'news.example': site }),
    await freePort(),
  ];
  const reach = { ...engine.env, ...internet.env, SEARCH_ENGINES: 'searxng', INTRANET_HOSTS: site.host };
  gateway = await startGateway({ ...reach, GATEWAY_TOKEN, ADMIN_TOKEN, METRICS_PORT });
});
afterAll(() => Promise.all([gateway, site, engine, internet].map((part) => part?.stop())));

const atOwnPort = (path) => fetch(`http://127.0.0.1:${METRICS_PORT}${path}`);
const scrape = async () => (await atOwnPort('/metrics')).text();
const samples = async () => (await scrape()).split('\n').map((line) => line.replace(/^websearch_/, ''));

test('on the main port they are for administrators, and their own port serves nothing else', async () => {
  const statusWith = async (token) =>
    (await fetch(`${gateway.origin}/metrics`, { headers: token && { authorization: `Bearer ${token}` } })).status;
  expect([await statusWith(), await statusWith(GATEWAY_TOKEN), await statusWith(ADMIN_TOKEN)]).toEqual([401, 403, 200]);
  expect((await atOwnPort('/metrics')).headers.get('content-type')).toContain('version=0.0.4');
  expect((await atOwnPort('/admin')).status).toBe(404);
  expect((await runCommand([], { env: { METRICS_PORT } })).stderr).toContain(`METRICS_PORT=${METRICS_PORT} cannot be`);
});

test('count calls, pages and engines, and name no host, query or caller', async () => {
  const urls = ['http://news.example/a', 'http://news.example/a', `${site.origin}/pay`, 'ftp://news.example/'];
  for (const url of urls) await gateway.read(url, { render: 'never' });
  await gateway.post({ id: 1, method: 'tools/call', params: { name: 'invented' } });
  for (const query of ['walrus', 'walrus']) await search(gateway, query);
  engine.answer = () => FORMATS.searxng.blocked;
  await search(gateway, 'narwhal');

  expect(await samples()).toEqual(
    expect.arrayContaining([
      'calls_total{tool="read_webpage",outcome="ok"} 3',
      'calls_total{tool="read_webpage",outcome="url_blocked"} 1',
      'calls_total{tool="unknown",outcome="unknown_tool"} 1',
      'call_duration_seconds_count{tool="web_search"} 3',
      'pages_total{lane="public",via="http",cache="miss"} 1',
      'pages_total{lane="public",via="http",cache="hit"} 1',
      'pages_total{lane="intranet",via="http",cache="miss"} 1',
      'search_cache_total{cache="hit"} 1',
      'engine_answers_total{engine="searxng",outcome="results"} 1',
      'engine_answers_total{engine="searxng",outcome="blocked"} 1',
      'engine_up{engine="searxng"} 0',
      'check_up{check="engines"} 0',
      'check_state{check="engines",state="failing"} 1',
    ]),
  );
  expect(await scrape()).not.toMatch(/example|127\.0\.0\.1|walrus|invented|token|state="ready"/);
});

test('show the calls and tabs in use', async () => {
  const call = gateway.read(`${site.origin}/held`, { render: 'always' });
  await vi.waitFor(() => expect(waiting).toHaveLength(1), 50_000);
  const inUse = ['pool_busy{pool="calls"} 1', 'pool_busy{pool="tabs"} 1', 'pool_size{pool="tabs"} 6'];
  expect(await samples()).toEqual(expect.arrayContaining(inUse));
  reply(article('Late'))(undefined, waiting[0]);
  await call;
  const free = ['pool_busy{pool="calls"} 0', 'browser_tabs{state="busy"} 0'];
  await vi.waitFor(async () => expect(await samples()).toEqual(expect.arrayContaining(free)), 30_000);
});

test('the manual lists exactly the metrics there are', async () => {
  const names = (text, pattern) => new Set(text.match(pattern));
  expect(names(readFileSync('docs/metrics.md', 'utf8'), /(?<=^\| `)websearch_\w+/gm)).toEqual(
    names(await scrape(), /(?<=^# TYPE )websearch_\w+/gm),
  );
});
