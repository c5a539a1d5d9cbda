// npm run bench -- [workload…] [--seconds 5] [--warm-up 20] [--rounds 1] [--callers 8] [--no-rivals]
// docs/benchmark.md has the method.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Argument, program } from 'commander';
import { floor } from './floor.mjs';
import { gateway } from './gateway.mjs';
import { measure, percentile } from './measure.mjs';
import { freePort } from './ports.mjs';
import { startProgram } from './processes.mjs';
import { chromium, figure, printHead, printRow, saveLogin, scratchFolder } from './setting.mjs';
import { WORKLOADS } from './workloads.mjs';

const positive = (text) => (Number(text) > 0 ? Number(text) : program.error(`${text} is not a positive number.`));
program
  .name('npm run bench --')
  .addArgument(new Argument('[workloads...]', 'which to run (default: all)').choices(Object.keys(WORKLOADS)))
  .option('--seconds <n>', 'length of each measurement', positive, 5)
  .option('--warm-up <seconds>', 'load before measuring; a browser needs this long to reach its pace', positive, 20)
  .option('--rounds <n>', 'how often the servers take turns; each figure is the median', positive, 1)
  .option('--callers <n>', 'callers at once', positive, 8)
  .option('--no-rivals', 'measure only the gateway and the floor')
  .parse();
const { seconds, warmUp, rounds, callers, rivals } = program.opts();
if (process.platform !== 'linux') program.error('The benchmark reads CPU time and memory from /proc: run it on Linux.');

const FIGURES = ['p50', 'p99', 'throughput', 'loadedP99', 'cpu', 'megabytes'];
const median = (runs, name) =>
  percentile(
    runs.map((run) => run[name]),
    0.5,
  );

async function runWorkload(workload, origin) {
  const results = new Map([gateway, ...(rivals ? workload.rivals : []), floor].map((contender) => [contender, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [contender, runs] of results) {
      const folder = scratchFolder();
      const login = workload.login && saveLogin(folder);
      runs.push(await measure(contender, workload, { origin, folder, login, chromium, seconds, warmUp, callers }));
    }
  }
  for (const [contender, runs] of results) {
    const faults = runs.flatMap((run) => run.faults);
    const made = runs.reduce((sum, run) => sum + run.made, 0);
    const ratio = median(results.get(gateway), 'throughput') / median(runs, 'throughput');
    const lead = workload.rivals.includes(contender) && Number.isFinite(ratio) ? `${figure(ratio)}×` : '';
    const figures = FIGURES.map((name) => figure(median(runs, name)));
    const title = contender === gateway ? workload.title : '';
    printRow([title, contender.name, ...figures, `${faults.length} of ${made}`, lead]);
    if (faults.length > 0) console.error(`${contender.name}, first wrong reply: ${faults[0].slice(0, 300)}`);
    // No reader gets every real page right, while the generated ones leave no excuse.
    if (contender === gateway && faults.length > 0 && !workload.needs) process.exitCode = 1;
  }
}

const port = await freePort();
const site = await startProgram([fileURLToPath(new URL('origin.mjs', import.meta.url)), port], {
  env: { CORPUS_DIR: process.env.CORPUS_DIR && resolve(process.env.CORPUS_DIR) },
  cwd: scratchFolder(),
  port,
});

const underLoad = [`Calls/s, ${callers} callers`, `p99 ms, ${callers} callers`, 'CPU ms a call', 'MB'];
printHead(['Workload', 'Server', 'p50 ms', 'p99 ms', ...underLoad, 'Wrong', 'Gateway’s lead'], 2);
for (const name of program.args.length > 0 ? program.args : Object.keys(WORKLOADS)) {
  const workload = WORKLOADS[name];
  if (workload.needs && !process.env[workload.needs]) console.error(`Not run: ${name} needs ${workload.needs}.`);
  else await runWorkload(workload, `http://127.0.0.1:${port}`);
}
await site.stop();
process.exit();
