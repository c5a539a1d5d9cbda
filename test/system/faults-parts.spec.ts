import { expect, onTestFinished, test } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { startScene } from '../support/faults.js';
import { startIdentityProvider } from '../support/identity-provider.js';
import { startTunnel } from '../support/tunnel.js';
import { eventually } from '../support/waiting.js';

async function sceneOf(options) {
  const scene = await startScene(options);
  onTestFinished(scene.stop);
  return scene;
}

const LOST = 'browser_unavailable';
const THROUGH_BROWSER = [['anonymous'], ['signed in', '/page', LOST], ['signed in', '/app', LOST]];

test.each([
  ['the browser', /^(?!.*--type=).*--remote-debugging-pipe/s],
  ['every tab', /--type=renderer/],
])('when %s is killed, only calls that need it fail, and the login is still there', async (_part, pattern) => {
  const scene = await sceneOf();
  const load = scene.load([...THROUGH_BROWSER, ['anonymous', '/app', LOST]]);
  await scene.recovers('signed in', '/app');
  await scene.recovers('anonymous', '/app');
  const victims = scene.processes(pattern);
  expect(victims).not.toEqual([]);
  scene.kill(victims);

  await load.more(30);
  for (const path of ['/page', '/app']) await scene.recovers('signed in', path);
  await scene.recovers('anonymous', '/app');
  await load.finish();
  await scene.isQuiet();
});

test('a conversion worker that is killed in the middle of a document costs no call', async () => {
  const scene = await sceneOf();
  const load = scene.load();
  await scene.recovers('anonymous', '/file.docx');
  const [worker] = scene.processes(/process\.worker/);
  // Frozen, it is sure to be holding one of the next documents when it dies. The other goes to a second worker.
  process.kill(worker, 'SIGSTOP');
  const reads = ['anonymous', 'signed in'].map((lane) => scene.read(lane, '/file.docx'));
  await Promise.race(reads);
  scene.kill([worker]);
  expect(await Promise.all(reads)).toEqual(['ok', 'ok']);
  await load.finish();
});

test('while the identity provider is dead, signed tokens go on working, and the rest are told to retry', async () => {
  const idp = await startIdentityProvider();
  onTestFinished(idp.stop);
  const scene = await sceneOf({
    env: { ...idp.env, ...idp.introspection, ALLOWED_GROUPS: '*', OIDC_KEYS_TTL_MS: 1000 },
  });
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  const statusOfOpaque = async () => (await scene.gateway.post({ id: 1, method: 'ping' }, bearer('opaque'))).status;
  const identity = async () => (await scene.gateway.health()).checks.identity.state;
  const load = scene.load(undefined, bearer(await idp.mint()));
  await load.more(20);

  await idp.stop();
  await eventually(async () => expect(await identity()).toBe('unavailable'));
  expect(await statusOfOpaque()).toBe(503);
  await load.more(40);

  idp.server.listen(idp.port, '127.0.0.1');
  await eventually(async () => expect(await statusOfOpaque()).toBe(401));
  await eventually(async () => expect(await identity()).not.toBe('unavailable'));
  await load.finish();
});

test('a tunnel that falls silent fails signed-in calls, and no other, until it is back', async () => {
  const port = await freePort();
  const tunnel = await startTunnel(port);
  const scene = await sceneOf({ mode: 'cdp', env: { CDP_ENDPOINT: tunnel.endpoint }, chrome: { port } });
  const load = scene.load(THROUGH_BROWSER);
  await scene.recovers('signed in', '/app');

  tunnel.silent = true;
  expect(await scene.read('signed in')).toBe(LOST);
  expect((await scene.gateway.health()).checks.browser.state).toBe('unavailable');
  await load.more(20);

  tunnel.silent = false;
  for (const path of ['/page', '/app']) await scene.recovers('signed in', path);
  await load.finish();
  await scene.isQuiet();
  expect((await scene.setup.chrome.tabs()).map(({ url }) => url)).toEqual(['about:blank']);
});
