import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { runCommand, startGateway } from './support/gateway.js';
import { article, reply, startSite } from './support/site.js';

const GATEWAY_TOKEN = 'cli-secret';
let site, gateway;

beforeAll(async () => {
  site = await startSite({
    '/': article('Report'),
    '/escapes': reply('Plain \u001b[2Jtext that a terminal must show as it is.', { 'content-type': 'text/plain' }),
  });
  gateway = await startGateway({ INTRANET_HOSTS: site.host, GATEWAY_TOKEN });
});

afterAll(() => Promise.all([gateway?.stop(), site.stop()]));

const read = (args, env) => runCommand(['read', ...args], { env });

// Only one side of each pair lists the site, so a page that is read shows who did the work.
describe.each([
  ['in its own process', () => [[], { INTRANET_HOSTS: site.host }]],
  ['through the gateway on this machine', () => [[], { PORT: gateway.port, GATEWAY_TOKEN }]],
  ['through --server', () => [['--server', gateway.url], { GATEWAY_TOKEN }]],
])('read %s', (_, way) => {
  const readThus = (...args) => read([...args, ...way()[0]], way()[1]);

  test('prints the page and nothing else', async () => {
    const { code, stdout, stderr } = await readThus(site.origin);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toMatch(/^# Report\n\nThe quarterly figures.*\n$/);
  });

  test('fails with the code and the cause', async () => {
    const { code, stdout, stderr } = await readThus(`${site.origin}/missing`);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toMatch(/^http_error: .*404.*\n$/);
  });
});

describe('read', () => {
  const remote = (...args) => read([...args, '--server', `127.0.0.1:${gateway.port}/`], { GATEWAY_TOKEN });

  test('--json prints the text with the page’s facts', async () => {
    const page = JSON.parse((await remote(site.origin, '--json')).stdout);
    expect(page).toMatchObject({ finalUrl: `${site.origin}/`, title: 'Report', via: 'http', nextStart: null });
    expect(page.text).toContain('quarterly');
  });

  test('--json prints a failure as JSON too', async () => {
    const { code, stdout } = await remote('ftp://files.test/', '--json');
    expect(code).toBe(1);
    expect(JSON.parse(stdout).error.code).toBe('url_blocked');
  });

  test('--json prints a fault in the settings as JSON too', async () => {
    const { stdout } = await read([site.origin, '--json'], { READ_TIMEOUT_MS: 'long' });
    expect(JSON.parse(stdout).error).toEqual({ code: 'invalid_input', message: expect.stringContaining('TIMEOUT') });
  });

  test('passes its options on, and says how to get the rest', async () => {
    const { stdout, stderr } = await remote(site.origin, '--format', 'full', '--max-chars', '30');
    expect(stdout).toContain('Home');
    expect(stderr).toMatch(/--start \d+/);
  });

  test('keeps a page’s control characters from the terminal', async () => {
    const { stdout } = await remote(`${site.origin}/escapes`);
    expect(stdout).toContain('text that a terminal');
    expect(stdout).not.toContain('\u001b');
  });

  test.each([
    ['no token', () => gateway.url, /^forbidden: .*GATEWAY_TOKEN/],
    ['no gateway', async () => `127.0.0.1:${await freePort()}`, /^unreachable: No gateway answers.*ECONNREFUSED/],
    ['another program', () => site.origin, /^http_error: .*does not look like a gateway/],
    ['no URL', () => 'http://', /^invalid_input: --server/],
  ])('--server with %s fails and says why', async (_, server, cause) => {
    const { code, stderr } = await read([site.origin, '--server', await server()]);
    expect(code).toBe(1);
    expect(stderr).toMatch(cause);
  });

  test('sends no token to another program that has the gateway’s port', async () => {
    const { code } = await read([site.origin], { PORT: site.port, GATEWAY_TOKEN, INTRANET_HOSTS: site.host });
    expect(code).toBe(0);
    expect(JSON.stringify(site.requests)).not.toContain(GATEWAY_TOKEN);
  });

  test('without a URL it shows its usage', async () => {
    const { code, stderr } = await read([]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/missing required argument 'url'.*Usage:/s);
  });
});

test('a misspelt command is named, with the one that was meant', async () => {
  const { code, stderr } = await runCommand(['serach', 'words']);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/unknown command 'serach'.*Did you mean search/s)]);
});
