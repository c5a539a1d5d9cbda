import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { CLIENTS } from './support/clients.js';
import { runCommand, scratchFolder, startGateway } from './support/gateway.js';
import { article, reply, startSite } from './support/site.js';

function folder() {
  const cwd = scratchFolder();
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  return cwd;
}

test('starts with no settings, and reports itself healthy', async () => {
  const gateway = await startGateway();
  onTestFinished(gateway.stop);
  expect(gateway.stdout).toContain(`claude mcp add --transport http --scope user websearch ${gateway.url}`);
  expect(await gateway.health()).toMatchObject({ ok: true, status: 'ok', service: 'websearch-gateway' });
  expect((await fetch(`${gateway.origin}/health/live`)).status).toBe(200);
});

test('a 2025 session survives a restart', async () => {
  const start = (
    (cwd, PORT) => () =>
      startGateway({ PORT }, { cwd })
  )(folder(), await freePort());
  const first = await start();
  const { client } = await CLIENTS[2025](first.url);
  await first.stop();
  onTestFinished((await start()).stop);
  expect((await client.listTools()).tools.length).toBeGreaterThan(0);
  await client.close();
});

// Windows has no SIGTERM to deliver: a killed process simply ends.
test.skipIf(process.platform === 'win32')('SIGTERM lets calls in flight finish, then exits cleanly', async () => {
  const waiting = [];
  const site = await startSite({ '*': (...exchange) => waiting.push(exchange) });
  onTestFinished(site.stop);
  const gateway = await startGateway({ INTRANET_HOSTS: site.host });
  const connections = await Promise.all([CLIENTS[2025](gateway.url), CLIENTS[2026](gateway.url)]);
  const calls = connections.map(({ call }, index) => call('read_webpage', { url: `${site.origin}/${index}` }));
  await vi.waitFor(() => expect(waiting).toHaveLength(2), 5000);

  gateway.child.kill('SIGTERM');
  await vi.waitFor(() => expect(gateway.stderr).toContain('stopping'), 5000);
  for (const exchange of waiting) reply(article('Late'))(...exchange);
  for (const result of await Promise.all(calls)) expect(result.content[0].text).toContain('quarterly');
  expect(await gateway.exited).toBe(0);
  await Promise.all(connections.map(({ client }) => client.close()));
});

test('reports every fault in the settings before listening', async () => {
  const cwd = folder();
  writeFileSync(
    join(cwd, '.env'),
    Buffer.from('\ufeffHOST=0.0.0.0\r\nlog_level = loud\r\nREAD_TIMEOUT_MS=20s\r\n', 'utf16le'),
  );
  const { code, stderr } = await runCommand(['serve'], { cwd });
  expect(code).toBe(1);
  expect(stderr).toMatch(/LOG_LEVEL=loud must be one of.*READ_TIMEOUT_MS=20s must be.*HOST=0.0.0.0 lets other/s);
});

test('says so when its port is taken', async () => {
  const site = await startSite();
  onTestFinished(site.stop);
  const { code, stderr } = await runCommand([], { env: { PORT: site.port } });
  expect(code).toBe(1);
  expect(stderr).toContain(`PORT=${site.port} is in use`);
});

test('calls beyond its capacity are answered at once', async () => {
  const site = await startSite({ '*': () => {} });
  const gateway = await startGateway({ INTRANET_HOSTS: site.host, MAX_CONCURRENT_CALLS: 1 });
  onTestFinished(gateway.stop);
  const first = gateway.read(`${site.origin}/1`);
  await vi.waitFor(() => expect(site.requests).toHaveLength(1), 5000);
  expect((await gateway.read(`${site.origin}/2`)).text).toMatch(/^overloaded: /);
  await site.stop();
  await first;
  expect((await gateway.read(`${site.origin}/3`)).text).toMatch(/^unreachable: /);
});
