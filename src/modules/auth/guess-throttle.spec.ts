import { expect, onTestFinished, test, vi } from 'vitest';
import { HttpRefusal } from '../../common/http/http-refusal.js';
import { MemoryStore } from '../../common/store/memory.store.js';
import { BadCredential } from './bad-credential.js';
import { GuessThrottle } from './guess-throttle.js';

test('a flood gets twenty guesses a second, from a whole IPv6 network, while known callers pass', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const throttle = new GuessThrottle({ AUTH_MAX_FAILURES: 1 }, new MemoryStore());
  let checked = 0;
  const attempt = (secret, { host = 1, skipsLane = false } = {}) =>
    throttle
      .check({ address: `2001:db8::${host}`, secret, skipsLane }, async () => {
        if (secret.startsWith('good')) return 'let in';
        checked++;
        throw new BadCredential('No.');
      })
      .catch((error) => error.status ?? 401);

  expect([await attempt('good'), await attempt('bad'), await attempt('bad')]).toEqual(['let in', 401, 429]);
  checked = 0;
  const flood = Array.from({ length: 500 }, (_, host) => attempt(`bad ${host}`, { host }));
  await vi.advanceTimersByTimeAsync(999);
  expect([checked, await flood.at(-1)]).toEqual([20, 429]);
  expect([await attempt('good'), await attempt('good and long', { skipsLane: true })]).toEqual(['let in', 'let in']);
});

test('guesses are slowed while the identity provider is down, and still get its 503', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const throttle = new GuessThrottle({ AUTH_MAX_FAILURES: 1 }, new MemoryStore());
  const verify = vi.fn().mockRejectedValue(new HttpRefusal(503, 'Down.'));
  const attempt = (secret) =>
    throttle.check({ address: '192.0.2.1', secret, skipsLane: false }, verify).catch((error) => error.status);

  expect([await attempt('a'), await attempt('b')]).toEqual([503, 503]);
  verify.mockClear();
  for (let guess = 0; guess < 100; guess++) void attempt(`${guess}`);
  await vi.advanceTimersByTimeAsync(999);
  expect(verify).toHaveBeenCalledTimes(20);
});

test('a first burst is slowed too, however long a check takes, while a burst of good credentials is not', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const throttle = new GuessThrottle({ AUTH_MAX_FAILURES: 5 }, new MemoryStore());
  const checked = { good: 0, bad: 0 };
  const burst = (kind) =>
    Array.from({ length: 500 }, (_, n) =>
      throttle
        .check({ address: '192.0.2.1', secret: `${kind} ${n}`, skipsLane: false }, async () => {
          checked[kind]++;
          await new Promise((resolve) => setTimeout(resolve, 1));
          if (kind === 'bad') throw new BadCredential('No.');
        })
        .catch(() => {}),
    );

  burst('good');
  await vi.advanceTimersByTimeAsync(100);
  burst('bad');
  await vi.advanceTimersByTimeAsync(999);
  expect(checked).toEqual({ good: 500, bad: 2 * 5 + 20 });
});
