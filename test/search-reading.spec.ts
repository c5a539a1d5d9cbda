import { afterAll, beforeAll, expect, test } from 'vitest';
import { search, startEngine } from './support/engines.js';
import { runCommand, startGateway } from './support/gateway.js';
import { startInternet } from './support/internet.js';
import { article, reply, startSite } from './support/site.js';

const FILLER = '<p>The weather was mild, and the harvest came in as it does every year.</p>'.repeat(60);
const waiting = [];
let bing, searxng, site, wiki, internet, gateway;

beforeAll(async () => {
  [bing, searxng, wiki] = await Promise.all([startEngine('bing'), startEngine('searxng'), startSite()]);
  wiki.routes['*'] = article('Otters', 'Our own otters are fed at noon, behind the main building.');
  site = await startSite({
    '/short': article('Rivers', `${FILLER}<h2>Habits</h2><p>Otters hold hands while they sleep.</p>${FILLER}`),
    '/filters': article(
      'Rivers',
      `<p>This site is an example of a site.</p><h2>Habits</h2><p>Otters swim.</p>${FILLER}`,
    ),
    '/long': article('水獭', '<p>水獭生活在河流里，otters 喜欢吃鱼，也喜欢在岸边玩耍和休息。</p>'.repeat(3000)),
    '/together': (request, response) => {
      waiting.push(() => reply(article('Otters'))(request, response));
      if (waiting.length === 3) for (const answer of waiting) answer();
    },
  });
  internet = await startInternet({ 'site.example': site });
  gateway = await startGateway({ ...bing.env, ...searxng.env, ...internet.env, INTRANET_HOSTS: wiki.host });
});

afterAll(() => Promise.all([gateway, bing, searxng, site, wiki, internet].map((part) => part.stop())));

function answerWith(...links) {
  const hits = links.map((link) => ({ title: 'Otters', url: new URL(link, 'http://site.example').href }));
  for (const engine of [bing, searxng]) engine.answer = ({ q }) => hits.map((hit) => ({ ...hit, snippet: q }));
}

test('the top results get passages, and a page that fails keeps its snippet', async () => {
  answerWith('/short', '/gone', '/short?third');
  const { results } = await search(gateway, 'otters sleep', { read: 2 });
  expect(results[0].passages[0]).toMatchObject({
    path: 'Rivers > Habits',
    text: expect.stringContaining('hold hands'),
  });
  expect(results[1]).toMatchObject({ snippet: 'otters sleep', error: expect.stringMatching(/^http_error: .*404/) });
  expect(Object.keys(results[2])).toEqual(['title', 'url', 'snippet', 'source']);
  expect((await search(gateway, 'otters sleep')).results[0].passages).toBeUndefined();
});

test('an operator such as site: is not looked for in the pages', async () => {
  answerWith('/filters');
  const [{ passages }] = (await search(gateway, 'site:site.example otters', { read: 1 })).results;
  expect(passages.map(({ path }) => path)).toEqual(['Rivers > Habits']);
});

test('the pages are opened at once, with progress', async () => {
  answerWith('/together?1', '/together?2', '/together?3');
  const params = { name: 'web_search', arguments: { query: 'otters', read: 3 }, _meta: { progressToken: 1 } };
  const answer = await gateway.post(
    { id: 1, method: 'tools/call', params },
    { accept: 'application/json, text/event-stream' },
  );
  const stream = await answer.text();
  expect(stream).toContain('notifications/progress');
  expect(stream.match(/passages/g)).toHaveLength(3);
});

test('five long pages share one size budget', async () => {
  answerWith(...[1, 2, 3, 4, 5].map((number) => `/long?${number}`));
  const { text } = await gateway.call('web_search', { query: 'otters 河流', read: 5 });
  expect(JSON.parse(text).results.map(({ passages }) => passages.length > 0)).toEqual(Array(5).fill(true));
  expect(text.match(/\p{sc=Han}/gu).length).toBeLessThan(5000);
});

test('a public engine cannot lead to an intranet page, while the operator’s own can', async () => {
  answerWith(`${wiki.origin}/otters`);
  const [refused] = (await search(gateway, 'otters fed', { read: 1, engine: 'bing' })).results;
  expect([refused.error, wiki.requests]).toEqual([expect.stringMatching(/^url_blocked: /), []]);
  const [opened] = (await search(gateway, 'otters fed', { read: 1, engine: 'searxng' })).results;
  expect(opened.passages[0].text).toContain('at noon');
});

test('the search command prints the passages', async () => {
  answerWith('/short');
  const { stdout } = await runCommand(['search', 'otters', 'hands', '--read', '1', '--server', gateway.url]);
  expect(stdout).toContain('   > Otters hold hands');
});
