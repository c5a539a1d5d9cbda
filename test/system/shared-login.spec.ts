import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { browserPath, OFFLINE, startChrome } from '../support/chrome.js';
import { startDisplay } from '../support/display.js';
import { testFolder } from '../support/folder.js';
import { runCommand, spawnCommand, startGateway } from '../support/gateway.js';
import { MODES } from '../support/modes.js';
import { startOidcWiki } from '../support/oidc-wiki.js';
import { program, run } from '../support/programs.js';
import { reply } from '../support/site.js';
import { PASSWORD_ROUTES } from '../support/windows-sign-in.js';

const SOON = { timeout: 60_000, interval: 250 };

let screen;
let company;

beforeAll(async () => {
  [screen, company] = [await startDisplay(), await startOidcWiki()];
});

afterAll(() => Promise.all([screen.stop(), company.stop()]));

/** Real key presses, on the virtual screen. With no window manager, keys go to the window under the pointer. */
const keyboard = async (...args) =>
  run(await program('xdotool'), ['mousemove', '400', '500', ...args], {
    env: { ...process.env, DISPLAY: screen.display },
  });

function startLogin(cwd, env, args) {
  const BROWSER_PATH = join(cwd, 'browser');
  writeFileSync(BROWSER_PATH, `#!/bin/sh\nexec "${browserPath()}" "$@" '${OFFLINE.join("' '")}'\n`, { mode: 0o755 });
  company.idp.requests.length = company.wiki.requests.length = 0;
  const settings = { DISPLAY: screen.display, LOGIN_START_URL: `${company.wiki.origin}/handbook`, BROWSER_PATH };
  const command = spawnCommand(['login', ...args], { cwd, env: { ...settings, ...env } });
  onTestFinished(() => command.child.kill());
  return command;
}

const seen = (site, path) =>
  vi.waitFor(() => expect(site.requests.some(({ url }) => url.includes(path))).toBe(true), SOON);

/** Runs `login`, and signs in as a person would. */
async function login(cwd, env, { finish, password = 'correct', args = [] }) {
  const command = startLogin(cwd, env, args);
  await seen(company.idp, '/interaction/');
  // Keys that are typed before the form is ready are lost, so a person would type them again.
  await vi.waitFor(async () => {
    const submitted = () =>
      company.idp.requests.some(({ method, url }) => method === 'POST' && url.includes('/interaction/'));
    if (!submitted())
      await keyboard('click', '1', 'sleep', '1', 'key', 'F5', 'sleep', '2', 'type', `reader\t${password}\n`);
    await vi.waitFor(() => expect(submitted()).toBe(true), 3000);
  }, SOON);
  if (password === 'correct') await seen(company.wiki, '/shown');
  if (finish === 'close') await keyboard('key', 'ctrl+w');
  else command.child.stdin.write('\n');
  return { code: await command.exited, output: command.stdout + command.stderr };
}

test.each(MODES)('%s: sign in, read, expire, and sign in again with no restart', async (mode) => {
  company.expire();
  const cwd = testFolder();
  const chrome = mode === 'cdp' ? await startChrome({ display: screen.display }) : undefined;
  onTestFinished(() => chrome?.stop());
  const env = { BROWSER_MODE: mode, CDP_ENDPOINT: chrome?.endpoint };

  const first = await login(cwd, env, { finish: 'close' });
  expect(first).toMatchObject({ code: 0, output: expect.stringContaining('The login works') });
  const lines = first.output.match(/^\w+_HOSTS=.*$/gm);
  expect(lines).toEqual([`INTRANET_HOSTS=${company.wiki.host}`, `SSO_HOSTS=${company.idp.host}`]);
  writeFileSync(join(cwd, '.env'), lines.join('\n'));
  if (!chrome) {
    expect(statSync(join(cwd, 'auth.json')).mode & 0o777).toBe(0o600);
    expect(readFileSync(join(cwd, 'auth.json'), 'utf8')).toContain('"dark"');
  }

  const gateway = await startGateway(env, { cwd });
  onTestFinished(gateway.stop);
  const text = async (path = '/handbook') => (await gateway.read(company.wiki.origin + path)).text;
  expect(await text()).toContain('confidential handbook');
  company.sessions.clear();
  expect(await text()).toContain('confidential handbook');
  // In a Chrome with windows, a password prompt would hold the request until the call timed out.
  for (const [scheme, route] of Object.entries(PASSWORD_ROUTES)) {
    company.wiki.routes[`/${scheme}`] = route;
    expect(await text(`/${scheme}`)).toMatch(/^login_required: /);
  }

  company.expire();
  expect(await text()).toMatch(/^login_required: /);
  const second = await login(cwd, env, { finish: 'enter' });
  expect(second.code).toBe(0);
  expect(second.output.includes('temporary one')).toBe(mode === 'persistent');
  await vi.waitFor(async () => expect(await text()).toContain('confidential handbook'), SOON);
});

test('login --push starts where the gateway says, and leaves the login only there', async () => {
  company.expire();
  const [ADMIN_TOKEN, page] = ['an-admin-token', `${company.wiki.origin}/handbook`];
  const hosts = { INTRANET_HOSTS: company.wiki.host, SSO_HOSTS: company.idp.host };
  const gateway = await startGateway({ ...hosts, ADMIN_TOKEN, LOGIN_START_URL: page });
  onTestFinished(gateway.stop);
  const desktop = testFolder();
  const pushed = await login(
    desktop,
    { ADMIN_TOKEN, LOGIN_START_URL: '' },
    { finish: 'close', args: ['--push', gateway.origin] },
  );
  expect(pushed).toMatchObject({ code: 0, output: expect.stringContaining('The new login works') });
  expect((await gateway.read(page)).text).toContain('confidential handbook');
  expect(['auth.json', '.profile'].filter((name) => existsSync(join(desktop, name)))).toEqual([]);
});

test('a sign-in that failed saves no login', async () => {
  company.expire();
  const cwd = testFolder();
  const { code, output } = await login(cwd, {}, { finish: 'enter', password: 'wrong' });
  expect(code).toBe(1);
  expect(output).toContain('still asks to sign in');
  expect(existsSync(join(cwd, 'auth.json'))).toBe(false);
});

test('a start page that cannot be read replaces a saved login only with --unchecked', async () => {
  const cwd = testFolder();
  const [file, saved] = [join(cwd, 'auth.json'), '{"cookies":[]}'];
  writeFileSync(file, saved);
  company.wiki.routes['/closed'] = reply('No.', {}, 403);
  async function giveUp(...args) {
    const command = startLogin(cwd, {}, [`${company.wiki.origin}/closed`, ...args]);
    await seen(company.wiki, '/closed');
    command.child.stdin.write('\n');
    return [await command.exited, readFileSync(file, 'utf8') === saved];
  }
  expect(await giveUp()).toEqual([1, true]);
  expect(await giveUp('--unchecked')).toEqual([0, false]);
});

test('Ctrl-C during login --push leaves no profile behind', async () => {
  const [ADMIN_TOKEN, TMPDIR] = ['an-admin-token', testFolder()];
  const gateway = await startGateway({ ADMIN_TOKEN });
  onTestFinished(gateway.stop);
  const command = startLogin(testFolder(), { ADMIN_TOKEN, TMPDIR }, ['--push', gateway.origin]);
  const profiles = () => readdirSync(TMPDIR).filter((name) => name.startsWith('websearch-login-'));
  await seen(company.idp, '/interaction/');
  expect(profiles()).toHaveLength(1);
  command.child.kill('SIGINT');
  expect(await command.exited).toBe(1);
  expect(profiles()).toEqual([]);
});

test('with no display, login says what to do instead', async () => {
  const { code, stderr } = await runCommand(['login', company.wiki.origin], { env: { DISPLAY: '' } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/no display.*on a desktop/);
});
