import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WorkerPool } from './worker-pool.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A pool whose workers do only what the test tells them to. */
function poolOf(options = {}) {
  const workers = [];
  const start = (events) => {
    const worker = { ...events, send: vi.fn(), kill: vi.fn(), finish: () => events.message({ result: 'done' }) };
    workers.push(worker);
    return worker;
  };
  const limits = { min: 1, max: 1, idleMs: 60_000, timeoutMs: 5000, maxQueued: 2, maxQueuedBytes: 100 };
  const pool = new WorkerPool({ start, ...limits, ...options });
  workers[0]?.message('ready');
  const run = (bytes = 1, signal = new AbortController().signal) =>
    pool.run({ body: new Uint8Array(bytes) }, signal).catch((error) => error.limit ?? error.code ?? error);
  return { pool, workers, run };
}

test.each([[[1, 1]], [[100]]])('refuses a job when jobs of %j bytes are waiting', async (sizes) => {
  const { workers, run } = poolOf();
  const admitted = [1, ...sizes].map((size) => run(size));
  expect(await run()).toBe('overloaded');
  for (const job of admitted) {
    workers[0].finish();
    expect(await job).toBe('done');
  }
});

test.each([
  ['time', () => vi.advanceTimersByTime(5000)],
  ['memory', (worker) => worker.exit('memory')],
  ['internal', (worker) => worker.exit()],
])('a job that ends with "%s" costs its worker and nothing else', async (outcome, strike) => {
  const { workers, run } = poolOf();
  const [first, second] = [run(), run()];
  strike(workers[0]);
  expect(await first).toBe(outcome);
  expect(workers[0].kill).toHaveBeenCalled();
  workers[1].message('ready');
  workers[1].finish();
  expect(await second).toBe('done');
});

test('a cancelled job is answered at once, and costs its worker only if it runs on', async () => {
  const { workers, run } = poolOf();
  for (const ends of [true, false]) {
    const caller = new AbortController();
    const jobs = [run(1, caller.signal), run(1, caller.signal)];
    caller.abort('gone');
    expect(await Promise.all(jobs)).toEqual(['gone', 'gone']);
    if (ends) workers[0].finish();
    vi.advanceTimersByTime(1000);
    expect(workers[0].kill).toHaveBeenCalledTimes(ends ? 0 : 1);
  }
  expect(workers[0].send).toHaveBeenCalledTimes(2);
});

test('idle workers above the minimum end', async () => {
  const { workers, run } = poolOf({ max: 2 });
  const jobs = [run(), run()];
  workers[1].message('ready');
  for (const worker of workers) worker.finish();
  await Promise.all(jobs);
  vi.advanceTimersByTime(60_000);
  expect(workers.map(({ kill }) => kill.mock.calls.length)).toEqual([0, 1]);
});

test('a worker that cannot start fails the job and is not started again and again', async () => {
  const { workers, run } = poolOf({ min: 0 });
  const job = run();
  workers[0].exit();
  expect(await job).toBe('internal');
  expect(workers).toHaveLength(1);
});

test('closing answers every job', async () => {
  const { pool, workers, run } = poolOf();
  const jobs = [run(), run()];
  pool.close();
  expect(await Promise.all([...jobs, run()])).toEqual(Array(3).fill('overloaded'));
  expect(workers).toHaveLength(1);
});

test('jobs run in order, and one that is cancelled while waiting gives back its place and its bytes', async () => {
  const { pool, workers, run } = poolOf({ maxQueued: 3 });
  const caller = new AbortController();
  const jobs = [run(1), run(2), run(95, caller.signal), run(3)];
  caller.abort('cancelled');
  jobs.push(run(4));
  expect(pool.occupancy.waiting).toBe(3);
  for (let left = 4; left > 0; left--) workers[0].finish();
  expect(await Promise.all(jobs)).toEqual(['done', 'done', 'cancelled', 'done', 'done']);
  expect(workers[0].send.mock.calls.map(([{ body }]) => body.length)).toEqual([1, 2, 3, 4]);
});
