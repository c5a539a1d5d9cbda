import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { loadSettings } from '../../src/common/config/settings.js';
import { adminPage } from '../../src/modules/console/pages/admin.page.js';
import { createAuthority } from '../support/certificates.js';
import { startChrome } from '../support/chrome.js';
import { testFolder } from '../support/folder.js';
import { startGateway } from '../support/gateway.js';
import { IMAGE_ENV } from '../support/image.js';
import { startIntranet } from '../support/intranet.js';
import { kept } from '../support/kept.js';
import { startKubernetes } from '../support/kubernetes.js';
import { startRelay } from '../support/relay.js';
import { startSite } from '../support/site.js';
import { startSshd } from '../support/sshd.js';

const TUNNEL = { replicas: 2, browser: { mode: 'tunnel' }, tunnel: { authorizedKeys: 'ssh-ed25519 AAAA pc' } };

let cluster;
beforeAll(async () => {
  cluster = await startKubernetes();
});
afterAll(() => cluster?.stop());

/** Installs the chart in a namespace that admits only restricted pods, and has each of its pods admitted there. */
async function install(namespace, values) {
  const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
  await cluster.api('/api/v1/namespaces', { metadata: { name: namespace, labels } });
  const upgrade = async (newValues = values) => {
    const { stderr } = await cluster.helm(
      ['upgrade', '--install', 'websearch', 'deploy/helm', '-n', namespace],
      newValues,
    );
    expect(stderr).not.toMatch(/warning/i);
  };
  await upgrade();
  const list = async (group, kind) => {
    const { items } = await cluster.api(`${group}/namespaces/${namespace}/${kind}`);
    return Object.fromEntries(items.map((item) => [item.metadata.name, item]));
  };
  const deployments = await list('/apis/apps/v1', 'deployments');
  for (const [name, { spec }] of Object.entries(deployments)) {
    const pod = { metadata: { ...spec.template.metadata, name }, spec: spec.template.spec };
    await cluster.api(`/api/v1/namespaces/${namespace}/pods?dryRun=All`, pod);
  }
  const secrets = async () => {
    const { data } = (await list('/api/v1', 'secrets')).websearch;
    return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, atob(value)]));
  };
  /** The gateway's settings, from the environment and files that the kubelet would give it. */
  async function settings() {
    const [folder, env] = [testFolder(), { ...IMAGE_ENV, ...(await secrets()) }];
    const { data } = (await list('/api/v1', 'configmaps')).websearch;
    for (const [name, text] of Object.entries(data)) writeFileSync(join(folder, name), text);
    for (const { name, value } of deployments.websearch.spec.template.spec.containers[0].env) {
      env[name] = value.replace(/\$\((\w+)\)/g, (_, other) => env[other]).replace('/etc/websearch', folder);
    }
    return loadSettings(env, { values: {}, faults: [] });
  }
  return { deployments, list, secrets, settings, upgrade };
}

test('by default it is one replica with a volume, whose secrets outlast an upgrade', async () => {
  const { deployments, secrets, settings, upgrade } = await install('single');
  expect(Object.keys(deployments)).toEqual(['websearch']);
  const { strategy, template } = deployments.websearch.spec;
  expect([strategy.type, template.spec.volumes[0].persistentVolumeClaim]).toEqual([
    'Recreate',
    { claimName: 'websearch-data' },
  ]);
  const { server, browser, callers } = await settings();
  expect([server.REDIS_URL, browser.relay, callers.hasCredential]).toEqual([undefined, undefined, true]);
  const before = await secrets();
  await upgrade();
  expect(await secrets()).toEqual(before);
});

test('several replicas get a browser pod and a Redis, which only they may reach', async () => {
  const { deployments, list, settings, secrets } = await install('several', {
    replicas: 3,
    env: {
      INTRANET_HOSTS: ['wiki.corp.example', 'hr.corp.example'],
      CACHE_MAX_BYTES: 100_000_000,
      SHUTDOWN_DELAY_MS: 0,
    },
    config: { portals: [{ name: 'wiki', kind: 'confluence', url: 'https://wiki.corp.example' }] },
    caBundle: (await createAuthority()).pem,
    ingress: { enabled: true, host: 'search.corp.example', className: 'nginx', tlsSecret: 'search-tls' },
  });
  expect(Object.keys(deployments)).toEqual(['websearch', 'websearch-browser', 'websearch-redis']);
  const { server, browser, cache, config } = await settings();
  expect(server.SHUTDOWN_DELAY_MS).toBe(0);
  expect(server.REDIS_URL).toBe(`redis://:${(await secrets()).REDIS_PASSWORD}@websearch-redis:6379`);
  expect([browser.relay.host, cache.CACHE_MAX_BYTES, config.portals.length]).toEqual([
    'websearch-browser:9300',
    1e8,
    1,
  ]);

  const policies = await list('/apis/networking.k8s.io/v1', 'networkpolicies');
  const replicasOnly = [{ from: [{ podSelector: deployments.websearch.spec.selector }] }];
  for (const name of ['websearch-browser', 'websearch-redis']) {
    expect(policies[name].spec).toMatchObject({ podSelector: deployments[name].spec.selector, ingress: replicasOnly });
  }
  const shutOff = policies.websearch.spec.egress[1].to.flatMap(({ ipBlock }) => ipBlock?.except ?? []);
  expect(shutOff).toEqual(expect.arrayContaining(['169.254.0.0/16', '100.100.100.200/32', '168.63.129.16/32']));
});

test('the admin page and every file that it loads are served by unready pods too, and /mcp is not', async () => {
  const { list } = await install('unready', { ingress: { enabled: true, host: 'search.corp.example' } });
  const { paths } = (await list('/apis/networking.k8s.io/v1', 'ingresses')).websearch.spec.rules[0].http;
  const services = await list('/api/v1', 'services');
  const servesUnready = (address) => {
    const { backend } = paths.find(({ path }) => `/${address}`.startsWith(path));
    return Boolean(services[backend.service.name].spec.publishNotReadyAddresses);
  };
  const files = adminPage('token', '').match(/(?<=(src|href)=")\w[^"]*/g);
  expect(files).toContain('assets/admin.js');
  expect(['admin', 'admin/state', ...files, 'mcp'].filter((address) => !servesUnready(address))).toEqual(['mcp']);
});

test('one release grows to several replicas and shrinks again, on the same volume', async () => {
  const { list, upgrade } = await install('growing');
  const claims = async () =>
    Object.entries(await list('/apis/apps/v1', 'deployments'))
      .filter(([, { spec }]) => spec.template.spec.volumes?.[0].persistentVolumeClaim?.claimName === 'websearch-data')
      .map(([name]) => name);
  await upgrade({ replicas: 2 });
  expect(await claims()).toEqual(['websearch-browser']);
  await upgrade({ replicas: 1 });
  expect(await claims()).toEqual(['websearch']);
});

test('a Secret, a Redis and a login of one’s own replace the chart’s', async () => {
  const shared = await install('own', { replicas: 2, existingSecret: 'mine', redis: { bundled: false } });
  expect(Object.keys(shared.deployments)).toEqual(['websearch', 'websearch-browser']);
  expect(await shared.list('/api/v1', 'secrets')).not.toHaveProperty('websearch');
  const single = await install('login', { browser: { loginSecret: 'login' }, persistence: { enabled: false } });
  expect((await single.settings()).browser.STORAGE_STATE_FILE).not.toBe(IMAGE_ENV.STORAGE_STATE_FILE);
});

test('a key whose entries are all commented out is the same as no key', async () => {
  const ingress = { enabled: true, host: 'search.corp.example' };
  const empty = { env: null, secrets: null, config: null, browser: { env: null } };
  const { settings } = await install('empty', { replicas: 2, ingress, ...empty });
  expect((await settings()).server.METRICS_PORT).toBe(9464);
});

test.each([
  [{ replicas: 2, browser: { mode: 'embedded' } }, 'Copies of a login'],
  [{ replicas: 2, redis: { bundled: false } }, 'need secrets.REDIS_URL'],
  [{ browser: { mode: 'tunnel' } }, 'tunnel.authorizedKeys'],
  [{ browser: { mode: 'cdp' } }, 'must be embedded, pod or tunnel'],
  [{ ingress: { enabled: true } }, 'ingress.host'],
  [{ replicas: 2, secrets: { REDIS_PASSWORD: 'base/64=' } }, 'goes into a URL'],
  [{ replicaCount: 3 }, 'replicaCount'],
  [{ networkPolicy: { client: [] } }, 'client'],
  [{ image: { tag: 20_270_102 } }, 'tag'],
  [{ env: [{ name: 'LOG_LEVEL', value: 'debug' }] }, 'env'],
])('%j is refused with its cause', async (values, cause) => {
  await expect(cluster.helm(['template', 'deploy/helm'], values)).rejects.toThrow(cause);
});

test('the tunnel pod’s sshd carries a PC’s Chrome to the relay, and forwards to the relay’s ports only', async () => {
  const parts = [startChrome(), startIntranet(), startSite({ '*': 'a' }), startSite({ '*': 'b' })];
  const [chrome, intranet, ...sites] = await Promise.all(parts.map(kept));
  // One site stands at the last of the relay's ports, and the other above them.
  const [last, above] = sites.sort((a, b) => a.port - b.port);
  const { list } = await install('tunnel', { ...TUNNEL, browser: { mode: 'tunnel', proxyPort: last.port - 31 } });
  const [debugPort, allowed, denied] = [await freePort(), await freePort(), await freePort()];
  const rules = (await list('/api/v1', 'configmaps'))['websearch-browser'].data.sshd_config
    .replace(/^(Port|HostKey|AuthorizedKeysFile) .*/gm, '')
    .replace('PermitListen 127.0.0.1:9222', `PermitListen 127.0.0.1:${debugPort}`);
  const sshd = await kept(startSshd({ rules: [rules] }));
  const forward = (flag, from, to) => [flag, `127.0.0.1:${from}:127.0.0.1:${to}`];
  await sshd.tunnel([
    ...forward('-R', debugPort, chrome.port),
    ...forward('-L', allowed, last.port),
    ...forward('-L', denied, above.port),
  ]);
  expect((await fetch(`http://127.0.0.1:${allowed}`)).status).toBe(200);
  await expect(fetch(`http://127.0.0.1:${denied}`)).rejects.toThrow();

  await chrome.use((context) => context.setStorageState(intranet.signIn()));
  // The first PC is off, so the relay goes on to the standby.
  const relay = await kept(startRelay(`127.0.0.1:${await freePort()},127.0.0.1:${debugPort}`));
  const gateway = await kept(startGateway({ ...relay.env, ...intranet.env }));
  expect((await gateway.read(`${intranet.wiki.origin}/plans`)).text).toContain('confidential text of /plans');
});
