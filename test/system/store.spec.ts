import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../../src/common/config/settings.js';
import { Log } from '../../src/common/logging/log.js';
import { StatusBoard } from '../../src/common/status-board.js';
import { openStore } from '../../src/common/store/open-store.js';
import { createAuthority } from '../support/certificates.js';
import { testFolder } from '../support/folder.js';
import { startRedis } from '../support/redis.js';
import { eventually } from '../support/waiting.js';

const HOUR = 3_600_000;

let redis;
beforeAll(async () => {
  redis = await startRedis();
});
afterAll(() => redis.stop());

async function open(REDIS_URL, more = {}) {
  const board = new StatusBoard();
  const values = { REDIS_URL, GATEWAY_SECRET: redis.env.GATEWAY_SECRET, ...more };
  const store = await openStore(loadSettings({}, { values, faults: [] }), board, new Log('silent'));
  onTestFinished(() => store.onApplicationShutdown?.());
  const becomes = (state) => eventually(() => expect(board.entries.get('store').state).toBe(state));
  return Object.assign(store, { board, becomes });
}

async function replicas(url = redis.url) {
  const pair = [await open(url), await open(url)];
  for (const store of pair) await store.becomes('shared');
  return pair;
}

describe.each([
  ['memory', async () => Array(2).fill(await open())],
  ['Redis', () => replicas()],
])('in %s', (_name, pair) => {
  test('what one sets or caches the other finds, unchanged, until its time is up', async () => {
    const [[a, b], key, value] = [await pair(), `a key\n${randomUUID()}`, '值 "x"\r\n'];
    await Promise.all([a.set(key, value, HOUR), a.cache(key, 'cached', HOUR)]);
    expect([await b.get(key), await b.recall(key), await b.get('unset')]).toEqual([value, 'cached', undefined]);
    await Promise.all([b.set(key, 'brief', 0.5), b.cache(key, 'brief', 1)]);
    await eventually(async () => expect([await a.get(key), await b.recall(key)]).toEqual([undefined, undefined]));
  });

  test('of many claims at once one wins, and an expired one can be won again', async () => {
    const [stores, key] = [await pair(), randomUUID()];
    const claims = await Promise.all(Array.from({ length: 40 }, (_, at) => stores[at % 2].claim(key, HOUR)));
    expect(claims.filter(Boolean)).toHaveLength(1);
    expect(await stores[0].claim(`${key} brief`, 1)).toBe(true);
    await eventually(async () => expect(await stores[1].claim(`${key} brief`, HOUR)).toBe(true));
  });

  test('events at once each get their own count, and a window ends', async () => {
    const [stores, key] = [await pair(), randomUUID()];
    const counts = await Promise.all(Array.from({ length: 40 }, (_, at) => stores[at % 2].count(key, HOUR)));
    expect(new Set(counts.map(({ count }) => count)).size).toBe(40);
    for (const { resetInMs } of counts) expect(Math.round(resetInMs)).toSatisfy((ms) => ms > 0 && ms <= HOUR);
    await stores[0].count(`${key} brief`, 5);
    await eventually(async () => expect((await stores[1].count(`${key} brief`, 5)).count).toBe(1));
  });
});

test('an announcement reaches the other replicas of the same database only, even after a garbled one', async () => {
  const [[a, b], [stranger, neighbour]] = [await replicas(), await replicas(`${redis.url}/3`)];
  const heard = [];
  for (const [name, store] of Object.entries({ a, b, stranger })) store.listen('t', (text) => heard.push(name + text));
  await redis.use((client) => client.publish('websearch:v1:news:0', 'not JSON'));
  a.announce('t', ' 1');
  await eventually(() => expect(heard).toContain('b 1'));
  b.announce('t', ' 2');
  neighbour.announce('t', ' 3');
  await eventually(() => expect(heard.toSorted()).toEqual(['a 2', 'b 1', 'stranger 3']));
});

test('replicas keep what they knew while Redis is dead, and hand in their writes afterwards', async () => {
  const [a, b] = await replicas();
  const heard = new Promise((resolve) => b.listen('caught up', resolve));
  await Promise.all([a.set('before', 'known', HOUR), a.claim('mail', HOUR), b.count('calls', HOUR)]);
  a.announce('caught up', '');
  await heard;
  await redis.stop();
  await b.becomes('local');
  await a.set('during', 'late', HOUR);
  expect([await b.get('before'), await b.claim('mail', HOUR), await b.get('during')]).toEqual([
    'known',
    false,
    undefined,
  ]);
  expect((await b.count('calls', HOUR)).count).toBe(2);

  await redis.restart();
  await b.becomes('shared');
  await eventually(async () => expect(await b.get('during')).toBe('late'));
  expect([await b.get('before'), await b.claim('mail', HOUR)]).toEqual(['known', false]);
});

test('a replica that starts after Redis has restarted learns what the others knew', async () => {
  const [old] = await replicas();
  const keys = Array.from({ length: 1000 }, () => randomUUID());
  for (const key of keys) await old.set(key, 'told', HOUR);
  await redis.restart();
  const [late] = await replicas();
  await eventually(async () =>
    expect([await late.get(keys[0]), await late.get(keys.at(-1))]).toEqual(['told', 'told']),
  );
});

test('a silent Redis is noticed without a call, and then nothing waits for it', async () => {
  const [store] = await replicas();
  redis.freeze();
  onTestFinished(redis.thaw);
  await store.becomes('local');
  const work = Promise.all([store.set('k', 'v', HOUR), store.get('k'), store.count('k', HOUR), store.recall('k')]);
  expect(await Promise.race([work.then(() => 'answered'), new Promise(setImmediate)])).toBe('answered');
  const late = await open(redis.url);
  expect(late.board.entries.get('store')).toMatchObject({ healthy: false, state: 'local' });
  redis.thaw();
  await Promise.all([store.becomes('shared'), late.becomes('shared')]);
});

test('a full Redis counts as unavailable', async () => {
  const [store] = await replicas();
  await redis.use((client) => client.config('SET', 'maxmemory', '1'));
  await store.becomes('local');
  expect(store.board.entries.get('store').detail).toContain('OOM');
  await redis.use((client) => client.config('SET', 'maxmemory', '0'));
  await store.becomes('shared');
});

test('a wrong password is named as the cause, also by a Redis that starts late, and not repeated', async () => {
  await redis.stop();
  const { board } = await open(redis.url.replace(/:[\w-]+@/, ':mistaken@'));
  await redis.restart();
  await eventually(() => expect(board.entries.get('store').detail).toMatch(/WRONGPASS/));
  expect(board.entries.get('store').detail).not.toContain('mistaken');
});

test('a database that the server lacks is named as the cause, and database 0 is not used in its place', async () => {
  const [store, [neighbour]] = [await open(`${redis.url}/99`), await replicas()];
  await store.set('leader', 'of another installation', HOUR);
  expect(store.board.entries.get('store')).toMatchObject({ state: 'local', detail: expect.stringMatching(/DB index/) });
  expect(await neighbour.get('leader')).toBeUndefined();
});

test('rediss:// names the server it wants, and trusts the company’s root from .env', async () => {
  const [authority, NODE_EXTRA_CA_CERTS] = [await createAuthority(), join(testFolder(), 'root.pem')];
  writeFileSync(NODE_EXTRA_CA_CERTS, authority.pem);
  const url = new URL(redis.url);
  const names = new Set();
  const front = createServer(await authority.issue(['localhost']), (client) => {
    names.add(client.servername);
    pipeline(client, connect(url.port, url.hostname), client, () => {});
  });
  await once(front.listen(0, 'localhost'), 'listening');
  onTestFinished(() => void front.close());
  const secure = `rediss://:${url.password}@localhost:${front.address().port}`;

  expect((await open(secure)).board.entries.get('store').state).toBe('local');
  await (await open(secure, { NODE_EXTRA_CA_CERTS })).becomes('shared');
  expect(names).toEqual(new Set(['localhost']));
});
