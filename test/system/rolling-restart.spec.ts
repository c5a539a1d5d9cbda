import { readFileSync } from 'node:fs';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { createAuthority } from '../support/certificates.js';
import { startChrome } from '../support/chrome.js';
import { CLIENTS } from '../support/clients.js';
import { startEngine } from '../support/engines.js';
import { startGateway } from '../support/gateway.js';
import { startInternet } from '../support/internet.js';
import { startIntranet } from '../support/intranet.js';
import { kept } from '../support/kept.js';
import { startLoad } from '../support/load.js';
import { startNginx } from '../support/proxies.js';
import { startRedis } from '../support/redis.js';
import { startRelay } from '../support/relay.js';
import { SCRIPTED, SECRET } from '../support/scripted-pages.js';
import { startSite } from '../support/site.js';

const GATEWAY_TOKEN = 'one-token-for-both-replicas';

/** nginx as the manual sets it up for replicas. */
function startBalancer(port, [first, second], tls) {
  const [servers, retries] = /```nginx\n(.*?)```/s.exec(readFileSync('docs/replicas.md', 'utf8'))[1].split('\n\n');
  const upstream = servers
    .replace('10.0.0.1:8787', `127.0.0.1:${first}`)
    .replace('10.0.0.2:8787', `127.0.0.1:${second}`);
  const changes = { 'server 127.0.0.1:8787': upstream.replace(/;$/, ''), 'proxy_request_buffering off;': retries };
  return startNginx({ port, tls, changes });
}

test('two replicas behind nginx are restarted in turn, and no call fails or gets another’s page', async () => {
  const [redis, chrome, intranet, engine, site] = await Promise.all(
    [startRedis(), startChrome(), startIntranet(), startEngine('searxng'), startSite({ '*': SCRIPTED['/shell'] })].map(
      kept,
    ),
  );
  await chrome.use((context) => context.setStorageState(intranet.signIn()));
  const [relay, internet] = await Promise.all(
    [startRelay(chrome.endpoint), startInternet({ 'app.example': site })].map(kept),
  );
  const [port, ...ports] = [await freePort(), await freePort(), await freePort()];
  const env = Object.assign({}, ...[redis, relay, intranet, engine, internet].map((part) => part.env), {
    GATEWAY_TOKEN,
    SEARCH_ENGINES: 'searxng',
    RATE_LIMIT_MAX_REQUESTS: 0,
    TRUSTED_PROXIES: '127.0.0.1',
  });
  const start = (PORT) => kept(startGateway({ ...env, PORT }));
  const replicas = await Promise.all(ports.map(start));

  const authority = await createAuthority();
  await kept(startBalancer(port, ports, await authority.issue(['127.0.0.1'])));
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ connect: { ca: authority.pem } }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const connect = (era) => CLIENTS[era](`https://127.0.0.1:${port}/mcp`, { authorization: `Bearer ${GATEWAY_TOKEN}` });
  const clients = await Promise.all([2025, 2026].map(connect));

  const asks = [
    (n) => ['read_webpage', { url: `${intranet.wiki.origin}/${n}` }, `confidential text of /${n}.`],
    (n) => [
      'read_webpage',
      { url: `${intranet.wiki.origin}/${n}` },
      `confidential text of /${n}.`,
      { onprogress() {} },
    ],
    (n) => ['web_search', { query: `topic${n}` }, `All about topic${n}.`],
    (n) => ['read_webpage', { url: `http://app.example/${n}` }, SECRET],
  ];
  const load = startLoad(
    clients.flatMap(({ call }) =>
      asks.map((ask) => async (n) => {
        const [tool, args, expected, options] = ask(n);
        const { text } = (await call(tool, args, options)).content[0];
        if (!text.includes(expected)) throw new Error(text);
      }),
    ),
  );
  onTestFinished(load.stop);
  await load.more(100);
  for (const [at, old] of [...replicas.entries()]) {
    expect(await old.stop()).toBe(0);
    replicas[at] = await start(old.port);
    await load.more(100);
    for (const replica of [old, replicas[at]]) expect(replica.stderr).toContain('"outcome":"ok"');
  }
  expect((await load.stop()).failures).toEqual([]);

  await Promise.all(clients.map(({ client }) => client.close()));
  await Promise.all(replicas.map((replica) => replica.stop()));
  await expect.poll(async () => (await chrome.tabs()).length, { timeout: 30_000 }).toBe(1);
});

test('with a delay, a stopping replica says so and still serves', async () => {
  const gateway = await startGateway({ SHUTDOWN_DELAY_MS: 300_000 });
  onTestFinished(() => gateway.child.kill('SIGKILL') && gateway.exited);
  gateway.child.kill();
  await expect.poll(async () => (await gateway.health()).checks.server.state, { timeout: 30_000 }).toBe('draining');
  const answer = await gateway.post({ id: 1, method: 'ping' });
  expect([answer.status, answer.headers.get('connection')]).toEqual([200, 'close']);
});
