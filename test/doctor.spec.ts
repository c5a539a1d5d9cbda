import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { createAuthority } from './support/certificates.js';
import { configFile } from './support/config-file.js';
import { FORMATS, startEngine } from './support/engines.js';
import { testFolder } from './support/folder.js';
import { runCommand } from './support/gateway.js';
import { startIdentityProvider } from './support/identity-provider.js';
import { startIntranet } from './support/intranet.js';
import { startSignedIn } from './support/modes.js';
import { startPortals } from './support/portals.js';
import { startSite } from './support/site.js';
import { startSmtp } from './support/smtp.js';
import { eventually } from './support/waiting.js';

const [GATEWAY_TOKEN, PASSWORD] = ['doctor-secret', 'p@ss/word-hunter2'];
let intranet, smtp, bing, duckduckgo, portals, hook, env, portal;

beforeAll(async () => {
  [intranet, smtp, bing, duckduckgo, portals, hook] = await Promise.all([
    startIntranet(),
    startSmtp({ user: 'gateway', password: PASSWORD }),
    startEngine('bing'),
    startEngine('duckduckgo'),
    startPortals(),
    startSite(),
  ]);
  portal = portals.entries.find(({ kind }) => kind === 'confluence');
  env = {
    ...intranet.env,
    ...smtp.env,
    ...bing.env,
    ...duckduckgo.env,
    ...configFile({ portals: [portal] }),
    ALERT_WEBHOOK_URL: hook.origin,
    LOGIN_PROBE_URLS: `${intranet.wiki.origin}/me`,
    READ_TIMEOUT_MS: 50_000,
    SEARCH_TIMEOUT_MS: 30_000,
    GATEWAY_TOKEN,
  };
});

afterAll(() => Promise.all([intranet, smtp, bing, duckduckgo, portals, hook].map((part) => part.stop())));

const signIn = () => ({ cookies: [...intranet.signIn().cookies, ...portals.login.cookies], origins: [] });

/** `lines` maps each check's name to its status and detail. */
async function doctor(variables, { args = [], files = {} } = {}) {
  const cwd = testFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const { code, stdout, stderr } = await runCommand(['doctor', '--json', ...args], { env: variables, cwd });
  expect(stderr).toBe('');
  expect(stdout).not.toMatch(/hunter2|doctor-secret/);
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const lines = Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status} ${detail}`]));
  return { ok, lines, passed: checks.filter(({ status }) => status === 'ok').map(({ name }) => name) };
}

const SOURCES = () => ['engine bing', 'engine duckduckgo', `portal ${portal.name}`];

describe('with no gateway running', () => {
  test('a sound set-up passes every check, and nothing is sent to anyone', async () => {
    const { ok, passed } = await doctor(env, { files: { 'auth.json': JSON.stringify(signIn()) } });
    expect(passed).toEqual(['settings', 'browser', 'login', ...SOURCES(), 'email', 'webhook']);
    expect([ok, smtp.mails, hook.requests]).toEqual([true, [], []]);
  });

  test('each broken part gets its cause and its remedy', async () => {
    const files = { 'auth.json': JSON.stringify({ cookies: signIn().cookies.slice(0, 2) }), '.env': 'SMPT_URL=x' };
    intranet.expire();
    bing.answer = () => FORMATS.bing.blocked;
    onTestFinished(() => bing.reset());
    const broken = {
      SMTP_URL: env.SMTP_URL.replace('hunter2', 'hunter2x'),
      ALERT_WEBHOOK_URL: `http://127.0.0.1:${await freePort()}/hunter2`,
    };
    const { ok, lines } = await doctor({ ...env, ...broken }, { files });
    expect(ok).toBe(false);
    expect(lines.settings).toMatch(/^warn .*SMPT_URL/);
    expect(lines.login).toMatch(/^fail expired: .*\/me asks the gateway to sign in.*\/admin#login/);
    expect(lines['engine bing']).toMatch(/^warn blocked.*SEARXNG_URL/);
    expect(lines[`portal ${portal.name}`]).toMatch(/^fail login_required/);
    expect(lines.email).toMatch(/^fail .*refused the user or password.*SMTP_URL/);
    expect(lines.webhook).toMatch(/^fail .*refused the connection/);
  });

  test('a tunnel that is down is named, and the login is not blamed', async () => {
    const { lines } = await doctor({ ...env, CDP_ENDPOINT: `127.0.0.1:${await freePort()}` });
    expect(lines.browser).toMatch(/^fail .*ECONNREFUSED.*tunnel/);
    expect(lines.login).toMatch(/not checked/);
  });

  test('a mail server with the company’s certificate is trusted once .env names its root', async () => {
    const authority = await createAuthority();
    const secure = await startSmtp({ tls: await authority.issue(['127.0.0.1']) });
    onTestFinished(() => secure.stop());
    const plain = { ...bing.env, ...duckduckgo.env, ...secure.env };
    expect((await doctor(plain)).lines.email).toMatch(/^fail .*NODE_EXTRA_CA_CERTS/);
    const files = { 'root.pem': authority.pem, '.env': 'NODE_EXTRA_CA_CERTS=root.pem' };
    expect((await doctor(plain, { files })).lines.email).toMatch(/^ok/);
  });

  test('the identity provider is asked with the client secret, and Redis is tried', async () => {
    const idp = await startIdentityProvider();
    onTestFinished(() => idp.stop());
    const sound = { ...bing.env, ...duckduckgo.env, ...idp.env, ...idp.introspection };
    expect((await doctor(sound)).lines.identity).toBe(`ok ${idp.origin} answers`);

    const redis = { REDIS_URL: `redis://:hunter2@127.0.0.1:${await freePort()}`, GATEWAY_SECRET: 'secret'.repeat(8) };
    const { lines } = await doctor({ ...sound, ...redis, OIDC_CLIENT_SECRET: 'hunter2' });
    expect(lines.identity).toMatch(/^fail .*HTTP 401.*OIDC_CLIENT_SECRET/);
    expect(lines.store).toMatch(/^fail .*ECONNREFUSED.*REDIS_URL/);
  });

  test('prints one line for each fault in the settings', async () => {
    const faulty = {
      LOGIN_PROBE_URLS: 'https://unlisted.test/me',
      LOGIN_REMINDER_CRON: 'on Mondays',
      SMTP_URL: 'smtp://me:1/hunter2@127.0.0.1',
    };
    const { code, stdout } = await runCommand(['doctor'], { env: faulty });
    expect(code).toBe(1);
    expect(stdout).not.toContain('hunter2');
    expect(stdout.trim().split('\n')).toEqual(
      ['LOGIN_REMINDER_CRON.* cron', 'SMTP_URL must be', '.*ALERT_EMAIL_TO', '.*unlisted.test.*INTRANET_HOSTS'].map(
        (fault) => expect.stringMatching(`^FAIL  settings  ${fault}`),
      ),
    );
  });

  test('--server says so', async () => {
    const { lines } = await doctor({}, { args: ['--server', `127.0.0.1:${await freePort()}`] });
    expect(lines).toEqual({ gateway: expect.stringMatching(/^fail No gateway answers/) });
  });
});

describe('with a gateway running', () => {
  let setup;
  const loginIs = (state) =>
    eventually(async () => expect((await setup.gateway.health()).checks.login.state).toBe(state));
  const remote = (variables) => doctor(variables, { args: ['--server', setup.gateway.url] });

  beforeAll(async () => {
    setup = await startSignedIn('storagestate', signIn(), env);
    await loginIs('valid');
  });
  afterAll(() => setup.stop());

  test('--server checks it as a client would', async () => {
    const { ok, passed } = await remote({ GATEWAY_TOKEN });
    expect(passed.toSorted()).toEqual(['gateway', 'browser', 'login', 'mcp', ...SOURCES()].toSorted());
    expect(ok).toBe(true);
  });

  test('on its machine, the settings and the alert channels are checked too', async () => {
    const { passed } = await doctor({ ...env, PORT: setup.gateway.port });
    expect(passed).toEqual(expect.arrayContaining(['settings', 'gateway', 'login', 'mcp', 'email', 'webhook']));
  });

  test('a missing token and an expired login are both reported', async () => {
    intranet.expire();
    await setup.read(`${intranet.wiki.origin}/page`);
    await loginIs('expired');
    const { lines } = await remote({});
    expect(lines.mcp).toMatch(/^fail .*GATEWAY_TOKEN/);
    expect(lines.login).toMatch(/^fail expired.*\/admin#login/);
    expect((await doctor({ PORT: setup.gateway.port })).lines.mcp).toMatch(/^warn /);
  });
});
