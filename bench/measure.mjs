import { cpuMsOf, megabytesOf } from './processes.mjs';

let nextId = 100_000;

/** Each caller makes one call after another for `seconds`, and on to the end of the workload's pass. */
async function drive(callers, workload, { origin, seconds }) {
  const outcome = { latencies: [], faults: [] };
  const started = performance.now();
  let made = 0;
  const goesOn = () => performance.now() - started < seconds * 1000 || made % (workload.pass ?? 1) !== 0;
  await Promise.all(
    callers.map(async (caller) => {
      while (goesOn()) {
        made++;
        const id = nextId++;
        const before = performance.now();
        try {
          const text = await workload.call(caller, id, origin);
          const latency = performance.now() - before;
          if (workload.isRight(text, id)) outcome.latencies.push(latency);
          else outcome.faults.push(`not the content asked for: ${text.slice(0, 200)}`);
        } catch (error) {
          outcome.faults.push(error.message);
        }
      }
    }),
  );
  return { ...outcome, made, elapsed: (performance.now() - started) / 1000 };
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** Starts a contender, warms it up, and measures it under all callers and then under one. */
export async function measure(contender, workload, setting) {
  const server = await contender.start(setting);
  try {
    const callers = await Promise.all(Array.from({ length: setting.callers }, server.connect));
    const pid = server.child?.pid;
    await drive(callers, workload, pid ? { ...setting, seconds: setting.warmUp } : setting);

    const cpuBefore = pid && cpuMsOf(pid);
    let midway;
    // Sampled during the load as well, since some contenders keep no browser between calls.
    if (pid) setTimeout(() => (midway = megabytesOf(pid)), setting.seconds * 500);
    const loaded = await drive(callers, workload, setting);
    const cpu = pid && (cpuMsOf(pid) - cpuBefore) / loaded.made;
    const megabytes = pid && Math.max(midway, megabytesOf(pid));

    const alone = await drive(callers.slice(0, 1), workload, setting);
    return {
      p50: percentile(alone.latencies, 0.5),
      p99: percentile(alone.latencies, 0.99),
      throughput: loaded.latencies.length / loaded.elapsed,
      loadedP99: percentile(loaded.latencies, 0.99),
      cpu,
      megabytes,
      made: loaded.made + alone.made,
      faults: [...loaded.faults, ...alone.faults],
    };
  } finally {
    await server.stop();
  }
}
