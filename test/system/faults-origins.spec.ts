import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { idOf, outcomeOf, startScene } from '../support/faults.js';
import { article, redirect, reply } from '../support/site.js';

const MIB = 2 ** 20;
const LANES = ['anonymous', 'signed in'];
const HTML = { 'content-type': 'text/html' };
const SPACES = Buffer.alloc(MIB, ' ');

const routes = {
  '/stall-midway': (_request, response) => response.writeHead(200, HTML).write('<p>The start'),
  '/drip'(_request, response) {
    response.writeHead(200, HTML);
    const timer = setInterval(() => response.write('word '), 100);
    response.on('close', () => clearInterval(timer));
  },
  '/loop': (request, response) => redirect(`/loop?${Number(idOf(request)) + 1}`)(request, response),
  '/bomb': reply(gzipSync(Buffer.alloc(256 * MIB, ' ')), { 'content-encoding': 'gzip' }),
  '/large'(request, response) {
    response.writeHead(200, HTML).write(article('Large', `The code of this page is K${idOf(request)}Z.`));
    Readable.from(['<!--', ...Array(24).fill(SPACES), '-->']).pipe(response);
  },
  '/flood': (_request, response) => Readable.from(Array(256).fill(SPACES)).pipe(response.writeHead(200, HTML)),
};

describe('origins that never finish', () => {
  let scene;
  beforeAll(async () => {
    scene = await startScene({ routes, env: { READ_TIMEOUT_MS: 12_000 } });
    await scene.recovers('signed in');
  });
  afterAll(() => scene.stop());

  test('a stall or a drip ends in a timeout and is hung up on, while other pages are read', async () => {
    const load = scene.load([['anonymous'], ['signed in']]);
    const reads = LANES.flatMap((lane) => ['/stall', '/stall-midway', '/drip'].map((path) => scene.read(lane, path)));
    expect(await Promise.all(reads)).toEqual(Array(6).fill('timeout'));
    await load.finish();
    await scene.isQuiet();
  });
});

describe('origins that send too much', () => {
  let scene;
  beforeAll(async () => {
    scene = await startScene({ routes });
    await scene.recovers('signed in');
  });
  afterAll(() => scene.stop());

  test.each(LANES)('endless redirects, a bomb and a flood are refused by name: %s', async (lane) => {
    const load = scene.load();
    expect(await scene.read(lane, '/loop')).toBe('http_error');
    expect(await scene.read(lane, '/bomb')).toBe('too_large');
    expect(await scene.read(lane, '/flood')).toBe('too_large');
    await load.finish();
    await scene.isQuiet();
  });

  // The browser fetches six at a time from one host, so more would only take longer.
  test.each([
    [100, 'anonymous'],
    [12, 'signed in'],
  ])('%i bombs and floods at once stay within 1 GiB: %s', async (length, lane) => {
    const load = scene.load();
    const peak = await scene.peakDuring(async () => {
      const reads = Array.from({ length }, (_, n) => scene.read(lane, n % 2 ? '/bomb' : '/flood'));
      for (const outcome of await Promise.all(reads)) expect(['too_large', 'overloaded']).toContain(outcome);
    });
    expect(peak).toBeLessThan(1024);
    await load.finish();
    await scene.isQuiet();
  });

  test('of 150 large pages at once, those that fit are read and the rest are told to retry', async () => {
    const load = scene.load();
    const peak = await scene.peakDuring(async () => {
      const outcomes = await Promise.all(Array.from({ length: 150 }, () => scene.read('anonymous', '/large')));
      expect(new Set(outcomes)).toEqual(new Set(['ok', 'overloaded']));
    });
    // The pages come to 3.6 GiB.
    expect(peak).toBeLessThan(1024);
    expect(await scene.read('signed in', '/large')).toBe('ok');
    await load.finish();
    await scene.isQuiet();
  });

  test.each(LANES)('a bomb that is opened in a tab is stopped too: %s', async (lane) => {
    expect(outcomeOf(await scene.gateway.read(scene.url(lane, '/bomb'), { render: 'always' }))).toBe('too_large');
    await scene.recovers(lane, '/app');
    await scene.isQuiet();
  });
});
