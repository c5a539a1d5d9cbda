import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { CLIENTS } from './support/clients.js';
import { FORMATS, hitsFor, search, startEngine } from './support/engines.js';
import { runCommand, startGateway } from './support/gateway.js';
import { redirect, reply } from './support/site.js';

const NAMES = ['bing', 'duckduckgo', 'searxng', 'brave', 'mojeek'];
const engines = {};
let env;
let gateway;

const urlsOf = ({ results }) => results.map(({ url }) => url);
const numbered = (host, from, to) => Array.from({ length: to - from + 1 }, (_, at) => `https://${host}/${from + at}`);
const unrelated = () => hitsFor('knitting patterns');

beforeAll(async () => {
  for (const name of NAMES) engines[name] = await startEngine(name);
  // Nothing is remembered or hedged here, so each test sees exactly the requests that it causes.
  env = { SEARCH_ENGINES: NAMES.join(), SEARCH_REST_MS: '0', SEARCH_CACHE_TTL_MS: '0', SEARCH_HEDGE_MS: '0' };
  for (const name of NAMES) Object.assign(env, engines[name].env);
  gateway = await startGateway(env);
});
beforeEach(async () => {
  for (const name of NAMES) engines[name].reset();
  await search(gateway, 'restore every engine', { engine: 'all' });
  for (const name of NAMES) engines[name].reset();
});
afterAll(() => Promise.all([gateway, ...Object.values(engines)].map((server) => server.stop())));

test.each(Object.keys(CLIENTS))('a %s client lists the engines and gets compact JSON', async (era) => {
  const { client, call } = await CLIENTS[era](gateway.url);
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === 'web_search');
  expect(inputSchema.required).toEqual(['query']);
  expect(inputSchema.properties.engine.enum).toEqual(['web', 'all', ...NAMES]);
  const { content } = await call('web_search', { query: 'tides & moons', max_results: '1' });
  expect(JSON.parse(content[0].text)).toEqual({
    query: 'tides & moons',
    results: [
      { title: 'tides & moons 1', url: 'https://bing.example/1', snippet: 'All about tides & moons.', source: 'bing' },
    ],
    totalResults: 1,
    engine: 'bing',
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
  });
  await client.close();
});

describe.each(NAMES)('%s', (engine) => {
  test('gives real targets without ads, from as many pages as are needed', async () => {
    const found = await search(gateway, 'sourdough starter', { engine, max_results: 25 });
    expect(urlsOf(found)).toEqual(numbered(`${engine}.example`, 1, 25));
    expect(engines[engine].asked).toHaveLength(3);
  });

  test('is reported as blocked, never as having no results', async () => {
    engines[engine].answer = () => FORMATS[engine].blocked;
    const { error } = await search(gateway, 'sourdough starter', { engine });
    expect(error).toMatch(new RegExp(`^search_unavailable: .*${engine}: blocked`));
  });
});

describe('failover', () => {
  test('passes over blocked, off-topic and unrecognised replies, and names each', async () => {
    engines.bing.answer = unrelated;
    engines.duckduckgo.answer = () => FORMATS.duckduckgo.blocked;
    engines.searxng.answer = () => reply('<h1>Welcome</h1>');
    expect(await search(gateway, 'volcano eruption forecast')).toMatchObject({
      engine: 'brave',
      warnings: [/^bing: off-topic/, /^duckduckgo: blocked/, /^searxng: unrecognised/].map((start) =>
        expect.stringMatching(start),
      ),
    });
    expect(engines.mojeek.asked).toEqual([]);
  });

  test('believes an engine that says it found nothing', async () => {
    engines.bing.answer = () => [];
    expect(await search(gateway, 'qzxv')).toMatchObject({ results: [], totalResults: 0, engine: 'bing' });
    expect(engines.duckduckgo.asked).toEqual([]);
  });

  test('says what each engine did when all fail, and shows it in /health', async () => {
    for (const name of NAMES) engines[name].answer = () => reply('secret words', {}, 500);
    engines.searxng.answer = () => reply('Forbidden', {}, 403);
    const { error } = await search(gateway, 'anything');
    expect(error).toMatch(
      /^search_unavailable: .*bing: failed \(it answered HTTP 500.*search\.formats.*mojeek: failed/,
    );
    expect(error).not.toContain('secret');
    expect(await gateway.health()).toMatchObject({ status: 'degraded', checks: { engines: { state: 'failing' } } });
  });

  test('returns doubtful results with a warning when no engine does better', async () => {
    engines.bing.answer = () => hitsFor('Wetter in München');
    engines.duckduckgo.answer = () => [];
    const found = await search(gateway, 'munich weather forecast');
    expect(found).toMatchObject({ engine: 'bing', totalResults: 10 });
    expect(found.warnings[0]).toMatch(/^bing: off-topic.*no other source did better/);
  });

  test('tells SearXNG’s failed engines from an empty result, and follows none of its redirects', async () => {
    engines.searxng.answer = () => reply('{"results":[],"unresponsive_engines":[["google","CAPTCHA"]]}');
    expect((await search(gateway, 'tea', { engine: 'searxng' })).error).toMatch(/blocked .*google/);
    engines.searxng.answer = () => redirect('/elsewhere');
    expect((await search(gateway, 'tea', { engine: 'searxng' })).error).toMatch(/limiter/);
    expect(engines.searxng.asked).toHaveLength(2);
  });
});

describe('paging', () => {
  test('pages follow on from each other at any size', async () => {
    const pages = await Promise.all([1, 2, 3].map((page) => search(gateway, 'rivers', { page, max_results: 7 })));
    expect(pages.flatMap(urlsOf)).toEqual(numbered('bing.example', 1, 21));
  });

  test('stops when a page repeats', async () => {
    engines.bing.answer = ({ q }) => hitsFor(q);
    const found = await search(gateway, 'rivers', { max_results: 50 });
    expect(found).toMatchObject({ totalResults: 10, warnings: [expect.stringContaining('repeated')] });
    expect(engines.bing.asked).toHaveLength(2);
  });

  test('does not ask again to top up a page of nine, and loses nothing by it', async () => {
    engines.bing.answer = ({ q }, page) => hitsFor(q, { page, count: 9 });
    expect(urlsOf(await search(gateway, 'rivers'))).toEqual(numbered('found.example', 1, 9));
    expect(engines.bing.asked).toHaveLength(1);
    expect(urlsOf(await search(gateway, 'rivers', { page: 2 }))).toEqual(numbered('found.example', 10, 18));
  });

  test('keeps the first page when the second fails', async () => {
    engines.bing.answer = ({ q }, page) => (page === 1 ? hitsFor(q) : FORMATS.bing.blocked);
    const found = await search(gateway, 'rivers', { max_results: 20 });
    expect(found).toMatchObject({ totalResults: 10, warnings: [expect.stringContaining('no further page')] });
  });

  test('reads a page of several megabytes', async () => {
    const padding = '<div><span>filler</span></div>'.repeat(100_000);
    engines.bing.answer = ({ q }) => reply(padding + FORMATS.bing.results(hitsFor(q)));
    expect(urlsOf(await search(gateway, 'rivers', { engine: 'bing' }))).toEqual(numbered('found.example', 1, 10));
  });
});

describe('filters', () => {
  test('reach each engine in its own terms, and those it may ignore are reported', async () => {
    const { warnings } = await search(gateway, 'bahn', { engine: 'all', time_range: 'week', language: 'de' });
    expect(engines.bing.asked[0]).toMatchObject({ mkt: 'de-DE', filters: 'ex1:"ez2"' });
    expect(engines.duckduckgo.asked[0]).toMatchObject({ kl: 'de-de', df: 'w' });
    expect(engines.searxng.asked[0]).toMatchObject({ language: 'de', time_range: 'week' });
    expect(engines.brave.asked[0]).toMatchObject({ tf: 'pw' });
    expect(engines.mojeek.asked[0].since).toMatch(/^\d{8}$/);
    expect(engines.mojeek.requests.at(-1).headers.cookie).toContain('lb=de');
    expect(warnings).toEqual(['bing: it may not have applied time_range', 'brave: it may not have applied language']);
  });

  test('domains are sent as operators and checked afterwards', async () => {
    const hosts = ['docs.python.org', 'bugs.python.org', 'notpython.org'];
    engines.bing.answer = () => hosts.flatMap((host) => hitsFor('asyncio', { host, count: 1 }));
    const domains = { include_domains: 'https://www.Python.org/', exclude_domains: ['bugs.python.org'] };
    expect(urlsOf(await search(gateway, 'asyncio', domains))).toEqual(['https://docs.python.org/1']);
    expect(engines.bing.asked[0].q).toBe('asyncio site:python.org -site:bugs.python.org');
  });

  test('an engine that ignores the domains gives way to the next', async () => {
    const found = await search(gateway, 'asyncio', { include_domains: ['duckduckgo.example'] });
    expect(found).toMatchObject({ engine: 'duckduckgo', warnings: [expect.stringContaining('domain filters')] });
  });

  test.each([
    [{ query: ' ' }, 'query is required'],
    [{ query: 'x'.repeat(1001) }, 'at most 1000'],
    [{ max_results: 51 }, 'max_results'],
    [{ engine: 'google' }, 'web, all, bing'],
    [{ language: 'German' }, 'such as en'],
    [{ include_domains: ['example.org/docs'] }, 'no path'],
  ])('bad input %# is refused before any engine is asked', async (args, message) => {
    expect((await search(gateway, 'tea', args)).error).toMatch(new RegExp(`^invalid_input: .*${message}`));
    expect(engines.bing.asked).toEqual([]);
  });
});

test('engine: all ranks what engines agree on first, once, and warns of the one that failed', async () => {
  const agreed = (url) => ({ title: 'otters', url, snippet: '' });
  engines.bing.answer = ({ q }) => [
    ...hitsFor(q, { count: 3 }),
    agreed('https://www.zoo.example/otters/?utm_source=x'),
  ];
  engines.mojeek.answer = () => [agreed('https://zoo.example/otters')];
  engines.brave.answer = () => FORMATS.brave.blocked;
  const found = await search(gateway, 'otters', { engine: 'all' });
  expect(found).toMatchObject({
    engine: 'all',
    totalResults: 10,
    warnings: [expect.stringMatching(/^brave: blocked/)],
  });
  expect(found.results[0]).toMatchObject({ url: 'https://zoo.example/otters', source: 'mojeek' });
  expect(urlsOf(found).filter((url) => url.includes('zoo'))).toHaveLength(1);
});

test.each(['bing', 'duckduckgo', 'searxng'])(
  '%s passes on no ad or click counter of another engine',
  async (engine) => {
    const links = [
      'https://www.bing.com/aclick?ld=1',
      'https://duckduckgo.com/y.js?ad_domain=shop.example',
      `https://www.bing.com/ck/a?!&&p=1&u=a1${Buffer.from('https://zoo.example/1').toString('base64url')}`,
      'https://duckduckgo.com/l/?uddg=https%3A%2F%2Fzoo.example%2F2',
    ];
    engines[engine].answer = () => links.map((url) => ({ title: 'Otters', url, snippet: '' }));
    expect(urlsOf(await search(gateway, 'otters', { engine }))).toEqual(numbered('zoo.example', 1, 2));
  },
);

describe('the size of a reply', () => {
  async function fifty(change) {
    engines.bing.answer = ({ q }, page) => hitsFor(q, { page }).map((hit) => ({ ...hit, ...change(hit) }));
    const { text } = await gateway.call('web_search', { query: 'otters', max_results: 50, engine: 'bing' });
    return { text, ...JSON.parse(text) };
  }

  test('fifty long snippets are shortened to fit, and short ones stay whole', async () => {
    const { text, results, warnings } = await fifty(
      ({ url }) => !url.endsWith('/1') && { snippet: '水獭'.repeat(250) },
    );
    expect([results.length, results[0].snippet, warnings]).toEqual([50, 'All about otters.', undefined]);
    expect(results[49].snippet).toMatch(/^[水獭]{20,}…$/);
    expect(text.match(/\p{sc=Han}/gu).length).toBeLessThan(5000);
  });

  test('a list whose URLs alone are too long is cut, with a warning', async () => {
    const { text, totalResults, warnings } = await fifty(({ url }) => ({ url: `${url}/${'a'.repeat(1900)}` }));
    expect(text.length).toBeLessThan(50_000);
    expect(warnings).toEqual([expect.stringContaining(`Only ${totalResults} of 50`)]);
  });
});

describe('the command line', () => {
  test('with --json, a gateway that cannot be reached is reported as JSON too', async () => {
    const { code, stdout } = await runCommand([
      'search',
      'kites',
      '--json',
      '--server',
      `127.0.0.1:${await freePort()}`,
    ]);
    expect([code, JSON.parse(stdout).error.code]).toEqual([1, 'unreachable']);
  });

  test('the banner names the engines', () => {
    expect(gateway.stdout).toContain(NAMES.join(', '));
  });

  test('search asks a running gateway', async () => {
    const { stdout } = await runCommand(['search', 'red', 'kites', '--max-results', '1', '--server', gateway.origin]);
    expect(stdout).toBe('1. red kites 1\n   https://bing.example/1\n   All about red kites.\n');
  });

  test('search works in-process, and exits non-zero on failure', async () => {
    engines.mojeek.answer = () => FORMATS.mojeek.blocked;
    const run = (engine) => runCommand(['search', 'kites', '--json', '--engine', engine], { env });
    const [found, failed] = await Promise.all([run('searxng'), run('mojeek')]);
    expect(JSON.parse(found.stdout)).toMatchObject({ engine: 'searxng', totalResults: 10 });
    expect(failed).toMatchObject({ code: 1, stdout: expect.stringContaining('search_unavailable') });
  });
});
