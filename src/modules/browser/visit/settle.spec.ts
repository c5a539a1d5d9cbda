import { expect, test } from 'vitest';
import { Settling } from './settle.js';
import { Traffic } from './traffic.js';

const FULL = {
  length: 900,
  prose: 800,
  loading: false,
  parsing: false,
  soonestTimer: null,
  repeats: false,
  stillMs: 0,
  restedMs: 60_000,
};
const MENU = { ...FULL, prose: 20 };

/** When a page settles, given what it shows and what it requests as time passes. */
function settlesAt(pageAt, requestsAt = () => {}) {
  const traffic = new Traffic();
  const settling = new Settling(traffic, 0);
  for (let now = 0; ; now += 20) {
    requestsAt(now, {
      start: (requestId, url) => traffic.started({ requestId, request: { url }, type: 'Fetch' }, now),
      answer: (url, status) => traffic.answered('Fetch', { url, status }),
      end: (requestId) => traffic.ended(requestId, now),
    });
    if (settling.isSettled(pageAt(now), now)) return now;
  }
}

const openUntil = (end) => (now, requests) =>
  now === 0 ? requests.start('1', '/data') : now === end && requests.end('1');

test('a finished page is read at once, even with a clock on it', () => {
  expect(settlesAt((now) => ({ ...FULL, length: 900 + (now % 7), repeats: true }))).toBeLessThan(200);
});

test('a long poll holds up a full page only briefly, while a bare menu waits for its data', () => {
  expect(settlesAt(() => FULL, openUntil(Infinity))).toBe(1500);
  expect(settlesAt((now) => (now < 7000 ? MENU : FULL), openUntil(7000))).toBeGreaterThanOrEqual(7000);
});

test('polls are ignored, also with a changing address', () => {
  const poll = (now, requests) => {
    requests.end(String(now - 40));
    if (now % 40 === 0) requests.start(String(now), `/poll?cursor=${now}`);
  };
  expect(settlesAt(() => FULL, poll)).toBeLessThan(400);
});

test('a request that is repeated with a renewed token is waited for', () => {
  const retry = (now, requests) => {
    if (now === 0 || now === 40) requests.start(String(now), '/data');
    if (now === 20) requests.answer('/data', 401);
    if (now === 20 || now === 900) requests.end(now === 20 ? '0' : '40');
  };
  expect(settlesAt(() => FULL, retry)).toBeGreaterThan(900);
});

test('a bare menu waits for the end of a long chain of requests to one address', () => {
  const chain = (now, requests) => {
    if (now <= 100 || now === 900) requests.end(String(Math.min(now - 20, 100)));
    if (now <= 100) requests.start(String(now), `/graphql?step=${now}`);
  };
  expect(settlesAt((now) => (now < 900 ? MENU : FULL), chain)).toBeGreaterThanOrEqual(900);
});

test('a short timer is waited for, and a long one only by a page with nothing to show', () => {
  const timer = (page, delay) => (now) => (now < delay ? { ...page, soonestTimer: delay } : FULL);
  expect(settlesAt(timer(FULL, 800))).toBe(800);
  expect(settlesAt(timer(FULL, 3000))).toBeLessThan(200);
  expect(settlesAt(timer(MENU, 3000))).toBe(3000);
});

test('a page that never stops changing is read at the cap', () => {
  expect(settlesAt((now) => ({ ...FULL, length: now }))).toBe(5020);
});

test('the time for which a page was already still counts towards its quiet', () => {
  expect(settlesAt((now) => ({ ...FULL, length: now < 40 ? 0 : 900, stillMs: now < 40 ? 0 : now - 21 }))).toBe(80);
});

test('a page is not quiet while its scripts work, unless they never stop', () => {
  const workingUntil = (end) => settlesAt((now) => ({ ...FULL, stillMs: now, restedMs: Math.max(0, now - end) }));
  expect(workingUntil(300)).toBe(360);
  expect(workingUntil(Infinity)).toBe(1560);
});

test('text that grows by a few characters at a time is waited for, and a clock is not', () => {
  expect(settlesAt((now) => ({ ...FULL, length: 900 + Math.min(now, 400) / 10 }))).toBe(460);
  expect(settlesAt((now) => ({ ...FULL, length: 900 + ((now / 20) % 2) }))).toBe(80);
});

test('only a page with nothing to show waits for a timer that keeps coming back', () => {
  expect(settlesAt(() => ({ ...FULL, ticking: true }))).toBe(60);
  expect(settlesAt(() => ({ ...MENU, ticking: true }))).toBe(5020);
});
