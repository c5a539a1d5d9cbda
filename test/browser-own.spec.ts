import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createAuthority } from './support/certificates.js';
import { testFolder } from './support/folder.js';
import { startGateway } from './support/gateway.js';
import { startInternet } from './support/internet.js';
import { startIntranet } from './support/intranet.js';
import { startSignedIn } from './support/modes.js';
import { SECRET, scriptedRoutes } from './support/scripted-pages.js';
import { reply, startSite } from './support/site.js';

const SOON = 30_000;

async function started(part) {
  const running = await part;
  onTestFinished(() => running.stop());
  return running;
}

async function signedIn(mode, env = {}) {
  const intranet = await started(startIntranet(scriptedRoutes()));
  intranet.routes['/rotate'] = intranet.rotate;
  const setup = await started(startSignedIn(mode, intranet.signIn(), { ...intranet.env, ...env }));
  const text = async (path = '/page') => (await setup.read(intranet.wiki.origin + path)).text;
  expect(await text()).toContain('confidential');
  const session = () => [...intranet.state.wiki].at(-1);
  return { intranet, setup, text, session, file: join(setup.cwd, 'auth.json') };
}

const processes = () =>
  execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => /(\d+) +(\d+) (.*)/.exec(line))
    .map(([, pid, parent, command]) => ({ pid: Number(pid), parent: Number(parent), command }));

const browserOf = ({ child }) =>
  processes().find(({ parent, command }) => parent === child.pid && command.includes('--user-data-dir'));

// These use file modes, symbolic links, signals and `ps`, which Windows lacks.
describe.skipIf(process.platform === 'win32')('the gateway’s own browser', () => {
  test('refreshed cookies are saved privately, and a broken file changes nothing', async () => {
    const { intranet, setup, text, session, file } = await signedIn('storagestate');
    intranet.state.sso.clear();
    await text('/rotate');
    await vi.waitFor(() => expect(readFileSync(file, 'utf8')).toContain(session()), SOON);
    expect(statSync(file).mode & 0o777).toBe(0o600);

    const broken = '{"cookies": [{"name": "half", "value": "a-secret';
    writeFileSync(file, broken);
    await vi.waitFor(() => expect(setup.gateway.stderr).toContain('previous one stays'), SOON);
    expect(setup.gateway.stderr).not.toContain('a-secret');
    await text('/rotate');
    await setup.restart();
    expect(await text()).toContain('confidential');
    expect(readFileSync(file, 'utf8')).toBe(broken);
  });

  test('a read-only file stays as it is, and a Secret’s swap takes effect', async () => {
    const { intranet, setup, text, file } = await signedIn('storagestate');
    chmodSync(file, 0o400);
    const original = readFileSync(file, 'utf8');
    intranet.state.sso.clear();
    await text('/rotate');
    await setup.restart();
    expect(await text()).toContain('confidential');
    expect(readFileSync(file, 'utf8')).toBe(original);

    const at = (name) => join(setup.cwd, name);
    const link = (target, name) => {
      symlinkSync(target, at('link'));
      renameSync(at('link'), at(name));
    };
    for (const version of ['..1', '..2']) {
      intranet.expire();
      mkdirSync(at(version));
      // As Windows PowerShell saves it.
      writeFileSync(
        at(`${version}/auth.json`),
        Buffer.from(`\ufeff${JSON.stringify(intranet.signIn())}\r\n`, 'utf16le'),
      );
      link(version, '..data');
      if (version === '..1') link('..data/auth.json', 'auth.json');
      await vi.waitFor(async () => expect(await text()).toContain('confidential'), SOON);
    }
  });

  test('a profile survives a crash and a stale lock, and a second gateway is told that it is taken', async () => {
    const { intranet, setup, text, session } = await signedIn('persistent');
    const second = await started(startGateway({ ...intranet.env, BROWSER_MODE: 'persistent' }, { cwd: setup.cwd }));
    expect((await second.read(intranet.wiki.origin)).text).toMatch(/^browser_unavailable: .*in use by another program/);
    await second.stop();

    intranet.state.sso.clear();
    await text('/rotate');
    const saved = join(setup.cwd, '.profile/gateway-cookies.json');
    await vi.waitFor(() => expect(readFileSync(saved, 'utf8')).toContain(session()), SOON);
    process.kill(browserOf(setup.gateway).pid, 'SIGKILL');
    symlinkSync('another-container-7', join(setup.cwd, 'lock'));
    renameSync(join(setup.cwd, 'lock'), join(setup.cwd, '.profile/SingletonLock'));
    await setup.restart('SIGKILL');
    await vi.waitFor(async () => expect(await text()).toContain('confidential'), SOON);
  });

  test('a killed browser comes back with its login, and none outlives a killed gateway', async () => {
    const { setup, text } = await signedIn('storagestate', { TMPDIR: testFolder() });
    process.kill(browserOf(setup.gateway).pid, 'SIGKILL');
    await vi.waitFor(async () => expect(await text('/shell')).toContain(SECRET), SOON);
    const [profile] = /--user-data-dir=\S+/.exec(browserOf(setup.gateway).command);
    setup.gateway.child.kill('SIGKILL');
    await vi.waitFor(() => expect(processes().filter(({ command }) => command.includes(profile))).toEqual([]), SOON);
  });
});

test('a profile from another operating system is explained and left alone', async () => {
  const cwd = testFolder();
  mkdirSync(join(cwd, '.profile/Default'), { recursive: true });
  const system = Buffer.from(process.platform === 'linux' ? 'Mac OS X' : 'Linux').toString('base64');
  const localState = { user_experience_metrics: { stability: { saved_system_profile: system } } };
  writeFileSync(join(cwd, '.profile/Local State'), JSON.stringify(localState));
  const site = await started(startSite());
  const gateway = await started(startGateway({ INTRANET_HOSTS: site.host }, { cwd }));
  expect((await gateway.read(site.origin)).text).toMatch(
    /^browser_unavailable: .*another operating system.*auth\.json/,
  );
  expect(await gateway.health()).toMatchObject({ ok: false, status: 'degraded' });
  expect(existsSync(join(cwd, '.profile/Default/Preferences'))).toBe(false);
});

test('a login file that appears later is used, with its IndexedDB', async () => {
  const intranet = await started(startIntranet());
  intranet.routes['/app'] = `<div id="app"></div><script>indexedDB.open('auth').onsuccess = ({ target }) => {
    target.result.transaction('keys').objectStore('keys').get('token').onsuccess = (got) => { app.innerText = 'The key is ' + got.target.result } }</script>`;
  const gateway = await started(startGateway(intranet.env));
  expect((await gateway.read(intranet.wiki.origin)).text).toMatch(/^login_required/);
  const stores = [{ name: 'keys', autoIncrement: false, indexes: [], records: [{ key: 'token', value: 'restored.' }] }];
  const origins = [
    { origin: intranet.wiki.origin, localStorage: [], indexedDB: [{ name: 'auth', version: 1, stores }] },
  ];
  writeFileSync(join(gateway.folder, 'auth.json'), JSON.stringify({ ...intranet.signIn(), origins }));
  await vi.waitFor(
    async () => expect((await gateway.read(`${intranet.wiki.origin}/app`)).text).toContain('key is restored.'),
    SOON,
  );
});

test.each(['storagestate', 'persistent'])(
  '%s: a new login replaces what each of its origins has stored',
  async (mode) => {
    const routes = {
      '*': `<div id="app"></div><script>app.innerText = 'It holds ' + Object.entries(localStorage) + '.'</script>`,
    };
    const sites = [await started(startSite(routes)), await started(startSite(routes))];
    const login = (name, value) => ({
      cookies: [],
      origins: sites.map(({ origin, port }) => ({
        origin,
        localStorage: [{ name, value: value + port }],
        indexedDB: [],
      })),
    });
    const INTRANET_HOSTS = sites.map(({ host }) => host).join();
    const setup = await started(startSignedIn(mode, login('old', 'first '), { INTRANET_HOSTS }));
    const holds = async (item) => {
      for (const { origin, port } of sites)
        expect((await setup.read(`${origin}/app`)).text).toContain(`It holds ${item}${port}.`);
    };
    await holds('old,first ');
    routes['/databases'] = `<div id="app"></div><script>indexedDB.open(location.search).onsuccess = async () => {
    app.innerText = 'It has ' + (await indexedDB.databases()).map(({ name }) => name) + '.' }</script>`;
    const databases = async (added) => (await setup.read(`${sites[0].origin}/databases${added}`)).text;
    await vi.waitFor(async () => expect(await databases('?old')).toContain('It has ?old.'), SOON);
    await setup.renew(login('new', '"第二" '));
    await vi.waitFor(() => holds('new,"第二" '), SOON);
    await vi.waitFor(async () => expect(await databases('?new')).toContain('It has ?new.'), SOON);
    expect(sites.flatMap(({ requests }) => requests.map(({ url }) => url))).not.toContain('/');

    await setup.renew(login('too large', 'x'.repeat(6_000_000)));
    await vi.waitFor(() => expect(setup.gateway.stderr).toContain('stored data that the browser refuses'), SOON);
    await holds('new,"第二" ');
  },
);

test('a cancelled call frees its tab, even from a script that never ends', async () => {
  const { intranet, setup, text } = await signedIn('storagestate', { BROWSER_MAX_TABS: 1 });
  const controller = new AbortController();
  const args = { url: `${intranet.wiki.origin}/spins`, render: 'always' };
  const stuck = setup.gateway.call('read_webpage', args, {}, { signal: controller.signal });
  await vi.waitFor(() => expect(intranet.wiki.requests.at(-1).url).toBe('/spins'), SOON);
  const waiting = text('/shell');
  controller.abort();
  await expect(stuck).rejects.toThrow();
  expect(await waiting).toContain(SECRET);
});

test('the browser trusts the company’s root, and a listed page gets its scripts from a public https host', async () => {
  const authority = await createAuthority();
  const tls = await authority.issue(['127.0.0.1', 'cdn.test']);
  const code = reply(`app.innerText = '${SECRET}'`, { 'content-type': 'text/javascript' });
  const cdn = await started(startSite({ '/app.js': code }, { tls }));
  const wiki = await started(
    startSite({ '/': '<div id="app"></div><script src="https://cdn.test/app.js"></script>' }, { tls }),
  );
  const env = { ...(await started(startInternet({ 'cdn.test': cdn }))).env, INTRANET_HOSTS: wiki.host };

  const distrusting = await started(startSignedIn('storagestate', { cookies: [] }, env));
  expect((await distrusting.read(wiki.origin)).text).toMatch(/^unreachable: .*NODE_EXTRA_CA_CERTS/);
  const NODE_EXTRA_CA_CERTS = join(testFolder(), 'root.pem');
  writeFileSync(NODE_EXTRA_CA_CERTS, authority.pem);
  const trusting = await started(startSignedIn('storagestate', { cookies: [] }, { ...env, NODE_EXTRA_CA_CERTS }));
  expect((await trusting.read(wiki.origin)).text).toContain(SECRET);
});
