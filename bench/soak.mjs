// Mixed calls and abandoned sessions against one gateway with its own browser, while its process tree is sampled.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { overHttp } from './mcp-client.mjs';
import { SESSION } from './pages.mjs';
import { freePort } from './ports.mjs';
import { commandsOf, megabytesOf, startProgram } from './processes.mjs';
import { abandonSession, mixFor } from './soak/mix.mjs';
import { startOrigin } from './soak/origin.mjs';

const CAP_MB = 1024;
/** How much more the last quarter may use than the one before it, by which time the caches are full. */
const FLAT = { megabytes: 50, tabs: 2 };
const PARTS = 10;

const number = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({ options: { calls: number(100_000), callers: number(16), minutes: number(60) } });
const [calls, callers, minutes] = [values.calls, values.callers, values.minutes].map(Number);

const [origin, port] = [await startOrigin(), await freePort()];
const cwd = mkdtempSync(join(tmpdir(), 'websearch-soak-'));
const cookie = { ...SESSION, domain: '127.0.0.1', path: '/', expires: -1, httpOnly: true, secure: false };
writeFileSync(join(cwd, 'auth.json'), JSON.stringify({ cookies: [{ ...cookie, sameSite: 'Lax' }], origins: [] }));
const env = {
  PORT: port,
  BROWSER_PATH: process.env.BROWSER_PATH ?? '',
  RATE_LIMIT_MAX_REQUESTS: 0,
  INTRANET_HOSTS: new URL(origin.url).host,
  SEARCH_ENGINES: 'searxng',
  SEARXNG_URL: origin.url,
  HTTPS_PROXY: origin.url,
};
const noDns = new URL('../test/support/local-dns.mjs', import.meta.url).href;
const main = fileURLToPath(new URL('../dist/main.js', import.meta.url));
const gateway = await startProgram(['--import', noDns, main], { env, cwd, port });

const mix = mixFor({ origin, port });
const [samples, faults] = [[], []];
const started = performance.now();
let [made, sessions] = [0, 0];

function sample() {
  const tabs = commandsOf(gateway.child.pid).filter(({ command }) => command.includes('--type=renderer')).length;
  samples.push({ made, tabs, megabytes: megabytesOf(gateway.child.pid) });
  if (samples.length % 30 === 0) console.error(JSON.stringify({ ...samples.at(-1), faults: faults.length }));
}

async function check(name, outcome) {
  const verdict = await outcome.catch(String);
  if (verdict !== true) faults.push(`${name}: ${verdict.slice(0, 200)}`);
}

const isUp = () => gateway.child.exitCode === null && gateway.child.signalCode === null;

async function keepCalling() {
  const call = await overHttp(port);
  while (isUp() && made < calls && performance.now() - started < minutes * 60_000) {
    const id = made++;
    // A prime step spreads each kind over the thousand.
    const { name, run } = mix[(id * 617) % mix.length];
    await check(name, run(call, id));
    if (id % 10 === 0) await check(`session ${++sessions}`, abandonSession(port));
  }
}

const sampling = setInterval(sample, 1000);
await Promise.all(Array.from({ length: callers }, keepCalling));
clearInterval(sampling);
sample();
const seconds = Math.round((performance.now() - started) / 1000);
const log = readFileSync(join(cwd, 'stderr.log'), 'utf8');
faults.unshift(...(log.match(/^.*"level":"(error|fatal)".*$/gm) ?? []));
if (!isUp()) faults.unshift(`the gateway ended: ${log.slice(-2000)}`);
await gateway.stop();
origin.close().closeAllConnections();
rmSync(cwd, { recursive: true, force: true, maxRetries: 10 });

/** The median and the peak of the samples between two shares of the calls. */
function summary(key, from, to) {
  const within = samples.filter((each) => each.made >= from * made && each.made <= to * made);
  const sorted = within.map((each) => Math.round(each[key])).sort((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], peak: sorted.at(-1) };
}

console.log(`${made} calls and ${sessions} abandoned sessions in ${seconds} s, ${callers} at once\n`);
console.log('| Calls | Median MiB | Peak MiB | Median tabs | Peak tabs |\n| --- | --- | --- | --- | --- |');
for (let part = 1; part <= PARTS; part++) {
  const cells = Object.keys(FLAT).flatMap((key) => Object.values(summary(key, (part - 1) / PARTS, part / PARTS)));
  console.log(`| ${[Math.round((made * part) / PARTS), ...cells].join(' | ')} |`);
}
if (made < calls) faults.push(`only ${made} of ${calls} calls were made in ${minutes} minutes`);
if (summary('megabytes', 0, 1).peak > CAP_MB) faults.push(`memory passed ${CAP_MB} MiB`);
for (const [key, allowed] of Object.entries(FLAT)) {
  const growth = summary(key, 0.75, 1).median - summary(key, 0.5, 0.75).median;
  if (growth > allowed) faults.push(`${key} grew by ${growth} in the last quarter`);
}
console.log(`\n${faults.length} faults\n${faults.slice(0, 20).join('\n')}`);
process.exit(faults.length > 0 ? 1 : 0);
