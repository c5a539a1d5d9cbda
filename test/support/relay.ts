import { randomInt } from 'node:crypto';
import { vi } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { spawnCommand } from './gateway.js';

/** A relay for the Chrome at `endpoint`, which with `launch` it starts itself. `env` attaches a gateway to it. */
export async function startRelay(endpoint, { launch, cwd, port, proxyPort = randomInt(12_000, 30_000) } = {}) {
  port ??= await freePort();
  const shared = { BROWSER_RELAY_TOKEN: 'a token: with @ny / characters', BROWSER_PROXY_PORT: proxyPort };
  const args = ['relay', '--port', port, ...(launch ? ['--launch'] : [])];
  const run = spawnCommand(args, { cwd, env: { ...shared, CDP_ENDPOINT: endpoint } });
  const isReady = () => (launch ? run.stderr.includes('browser ready') : run.stdout.includes('Relaying'));
  await vi.waitFor(() => {
    if (!isReady()) throw new Error(`The relay did not start:\n${run.stderr}`);
  }, 50_000);
  return Object.assign(run, {
    port,
    proxyPort,
    env: { ...shared, CDP_ENDPOINT: `127.0.0.1:${port}` },
    stop() {
      run.child.kill();
      return run.exited;
    },
  });
}
