import { getEventListeners } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { untilAborted, withDeadline } from './deadline.js';

const never = () => new Promise(() => {});

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a deadline aborts the work, and does not wait for it to notice', async () => {
  const work = vi.fn(never);
  const outcome = withDeadline({ ms: 100, message: 'Too slow.' }, work).catch(String);
  vi.advanceTimersByTime(100);
  expect(await outcome).toBe('timeout: Too slow.');
  expect(work.mock.calls[0][0].aborted).toBe(true);
});

test('a parent’s reason is passed on, and no work starts after it', async () => {
  const parent = new AbortController();
  const work = vi.fn(never);
  const start = () => withDeadline({ parent: parent.signal, ms: 100, message: '' }, work);
  const running = [start(), untilAborted(never(), parent.signal)];
  parent.abort('cancelled');
  for (const outcome of [...running, start()]) await expect(outcome).rejects.toBe('cancelled');
  expect(work).toHaveBeenCalledOnce();
});

test('finished work leaves no timer or listener behind', async () => {
  const { signal } = new AbortController();
  expect(await withDeadline({ parent: signal, ms: 100, message: '' }, async () => 1)).toBe(1);
  expect(await untilAborted(Promise.resolve(2), signal)).toBe(2);
  await vi.advanceTimersByTimeAsync(0);
  expect([vi.getTimerCount(), getEventListeners(signal, 'abort').length]).toEqual([0, 0]);
});

test.each([
  ['rejects', () => Promise.reject(new Error('broken'))],
  ['throws at once', () => JSON.parse('broken')],
])('work that %s leaves none behind either', async (_how, work) => {
  const { signal } = new AbortController();
  await expect(withDeadline({ parent: signal, ms: 100, message: '' }, work)).rejects.toThrow('broken');
  expect([vi.getTimerCount(), getEventListeners(signal, 'abort').length]).toEqual([0, 0]);
});
