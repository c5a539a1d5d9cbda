import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { freePort } from '../../bench/ports.mjs';
import { loadSettings } from '../../src/common/config/settings.js';
import { startUntil } from '../support/daemon.js';
import { testFolder } from '../support/folder.js';
import { runCommand, scratchFolder, startGateway } from '../support/gateway.js';
import { buildImage, container, finalStage, IMAGE_ENV } from '../support/image.js';
import { startInternet } from '../support/internet.js';
import { startIntranet } from '../support/intranet.js';
import { kept } from '../support/kept.js';
import { program, run } from '../support/programs.js';
import { SCRIPTED, SECRET } from '../support/scripted-pages.js';
import { startSite } from '../support/site.js';

const API_TOKENS = 'the-only-setting-that-is-needed';
const folder = scratchFolder();
let app;
beforeAll(async () => {
  app = await buildImage(folder);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** Starts a container. Like Docker's, its `stop` sends SIGTERM to process 1. */
async function start(ready, options) {
  const sandbox = await startUntil((log) => log.includes(ready), ...(await container({ app, ...options })));
  const { pid } = sandbox.child;
  const init = Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));
  const stop = async () => {
    if (sandbox.child.exitCode === null) process.kill(init);
    return (await sandbox.exited)[0];
  };
  return { log: sandbox.log, stop };
}

test('the image’s environment needs nothing but API_TOKENS', () => {
  const load = (env) => loadSettings({ ...IMAGE_ENV, ...env }, { values: {}, faults: [] });
  expect(load({ API_TOKENS }).server.HOST).toBe('0.0.0.0');
  expect(load).toThrow('API_TOKENS');
  expect(existsSync(join(app, 'node_modules/typescript'))).toBe(false);
});

test.each([
  ['keeps', true],
  ['goes without', false],
])('on a read-only root it renders, %s Chromium’s sandbox, and stops cleanly', async (_how, userNamespaces) => {
  const site = await kept(startSite({ '*': SCRIPTED['/shell'] }));
  const internet = await kept(startInternet({ 'app.example': site }));
  const [data, PORT] = [testFolder(), await freePort()];
  const env = { API_TOKENS, HOST: '127.0.0.1', PORT, ...internet.env };
  const gateway = await kept(start('is serving', { data, env, userNamespaces }));
  const origin = `http://127.0.0.1:${PORT}`;

  const read = await runCommand(['read', 'http://app.example/', '--server', origin], {
    env: { GATEWAY_TOKEN: API_TOKENS },
  });
  expect(read.stdout + read.stderr).toContain(SECRET);
  expect(gateway.log().includes('without its sandbox')).toBe(!userNamespaces);
  expect((await fetch(origin)).status).toBe(200);
  const [, ...probe] = JSON.parse(finalStage.HEALTHCHECK.replace(/.*?CMD /, ''));
  await run(process.execPath, probe, { env: { PORT } });

  expect(await gateway.stop()).toBe(0);
  expect(existsSync(join(data, 'secret'))).toBe(true);
  await expect(run(process.execPath, probe, { env: { PORT } })).rejects.toThrow();
});

test('as the browser pod it holds a login for a gateway', async () => {
  const [intranet, data, port] = [await kept(startIntranet()), testFolder(), await freePort()];
  writeFileSync(join(data, 'auth.json'), JSON.stringify(intranet.signIn()));
  const BROWSER_RELAY_TOKEN = 'a-token-for-the-relay';
  const env = { BROWSER_RELAY_TOKEN, CDP_ENDPOINT: `127.0.0.1:${await freePort()}` };
  await kept(start('login loaded', { data, env, command: ['relay', '--port', port, '--launch'] }));
  const gateway = await kept(startGateway({ ...intranet.env, BROWSER_RELAY_TOKEN, CDP_ENDPOINT: `127.0.0.1:${port}` }));
  expect((await gateway.read(`${intranet.wiki.origin}/plans`)).text).toContain('confidential text of /plans');
});

test('Compose accepts its file, with SearXNG and Redis only on request', async () => {
  const [compose, project] = [await program('docker-compose'), testFolder()];
  writeFileSync(join(project, '.env'), `API_TOKENS=${API_TOKENS}\nHOST=127.0.0.1\n`);
  const services = async (...profiles) => {
    const args = ['--file', 'compose.yaml', '--project-directory', project, ...profiles, 'config'];
    return parse((await run(compose, args)).stdout).services;
  };
  const { gateway, ...others } = await services();
  expect([gateway.environment, others]).toEqual([expect.objectContaining({ API_TOKENS, HOST: '0.0.0.0' }), {}]);
  expect(Object.keys(await services('--profile', 'searxng', '--profile', 'redis'))).toEqual([
    'gateway',
    'redis',
    'searxng',
  ]);
  expect(parse(readFileSync('deploy/searxng/settings.yml', 'utf8')).search.formats).toContain('json');
});

test('systemd finds nothing wrong with the unit', async () => {
  const { stderr } = await run(await program('systemd-analyze'), [
    'verify',
    'deploy/systemd/websearch-gateway.service',
  ]);
  expect(stderr).not.toContain('websearch-gateway');
});
