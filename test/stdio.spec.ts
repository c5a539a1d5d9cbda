import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { freePort } from '../bench/ports.mjs';
import { testFolder } from './support/folder.js';
import { spawnCommand, startGateway } from './support/gateway.js';
import { article, redirect, reply, startSite } from './support/site.js';
import { eventually } from './support/waiting.js';

const GATEWAY_TOKEN = 'stdio-secret';
const INFO = { name: 'test', version: '1.0.0' };
const INITIALIZE = {
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: INFO },
};
let site, gateway;

beforeAll(async () => {
  site = await startSite({ '/': article('Report', `Größe 中文\u2028${'and more text '.repeat(20_000)}`) });
  gateway = await startGateway({ INTRANET_HOSTS: site.host, GATEWAY_TOKEN, READ_TIMEOUT_MS: 50_000 });
});

afterAll(() => Promise.all([gateway?.stop(), site.stop()]));

const lineOf = (message) =>
  `${typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;

/** Writes all the messages at once, closes the input, and collects the answers. */
async function pipe(url, messages, env = { GATEWAY_TOKEN }) {
  const run = spawnCommand(['stdio', url], { env });
  run.child.stdin.end(messages.map(lineOf).join(''));
  const code = await run.exited;
  const lines = run.stdout.split('\n').filter(Boolean);
  return { code, stderr: run.stderr, answers: lines.map((line) => JSON.parse(line)) };
}

describe.each([
  ['2025', () => new Client(INFO), StdioClientTransport, (options) => [undefined, options]],
  [
    '2026',
    () => new ModernClient(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    ModernTransport,
    (options) => [options],
  ],
])('a client of %s', (era, create, Transport, withOptions) => {
  let client;
  const read = (args, options) => client.callTool({ name: 'read_webpage', arguments: args }, ...withOptions(options));

  beforeAll(async () => {
    client = create();
    const args = [resolve('dist/main.js'), 'stdio', gateway.url];
    await client.connect(new Transport({ command: process.execPath, args, env: { GATEWAY_TOKEN } }));
  });
  afterAll(() => client.close());

  test('lists the tools, and reads a long page with progress', async () => {
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('web_search');
    const steps = [];
    // Held back, since the clients drop progress that they read together with the result.
    site.routes[`/slow-${era}`] = async (request, response) => {
      await eventually(() => expect(steps).not.toEqual([]));
      reply(site.routes['/'], { 'content-type': 'text/html; charset=utf-8' })(request, response);
    };
    const args = { url: `${site.origin}/slow-${era}`, max_chars: 1_000_000 };
    const { content } = await read(args, { onprogress: (step) => steps.push(step) });
    expect(content[0].text).toContain('Größe 中文');
    expect(content[0].text.length).toBeGreaterThan(250_000);
  });

  test('cancels a call all the way to the site, and goes on', async () => {
    const cancel = new AbortController();
    const dropped = new Promise((done) => {
      site.routes[`/stuck-${era}`] = (_request, response) => {
        response.on('close', done);
        cancel.abort();
      };
    });
    await expect(read({ url: `${site.origin}/stuck-${era}` }, { signal: cancel.signal })).rejects.toThrow();
    await dropped;
    expect((await read({ url: site.origin, max_chars: 100 })).isError).toBeFalsy();
  });
});

test('answers what is under way when its input ends, and survives lines that are no message', async () => {
  const batch = JSON.stringify([1, 2].map((id) => ({ jsonrpc: '2.0', id, method: 'ping' })));
  const { code, answers } = await pipe(gateway.origin, ['{oops', '', '7', INITIALIZE, batch]);
  expect(code).toBe(0);
  expect(answers).toMatchObject([
    { id: null, error: { code: -32_700 } },
    { id: null, error: { code: -32_600 } },
    { id: 0, result: { serverInfo: { name: 'websearch' } } },
    [{ id: 1 }, { id: 2 }],
  ]);
});

test('refuses a line that is too long for the gateway, or for itself, and goes on', async () => {
  const ping = (id, mebibytes) => ({ id, method: 'ping', params: { padding: 'x'.repeat(mebibytes * 2 ** 20) } });
  const { answers } = await pipe(gateway.url, [ping(1, 11), ping(2, 2), ping(3, 0)]);
  expect(answers.toSorted((a, b) => a.id - b.id)).toMatchObject([
    { id: null, error: { code: -32_600, message: expect.stringContaining('longer than 10485760 bytes') } },
    { id: 2, error: { message: expect.stringContaining('larger than') } },
    { id: 3, result: {} },
  ]);
});

test('keeps the session and its revision, goes on when the session is forgotten, and ends it', async () => {
  const server = await startSite({
    '/mcp': (request, response) => {
      const turn = server.requests.length;
      const json = { 'content-type': 'application/json', ...(turn === 1 && { 'mcp-session-id': 'abc' }) };
      const answer = { jsonrpc: '2.0', id: turn === 1 ? 0 : 1, result: { protocolVersion: '2025-06-18' } };
      reply(JSON.stringify(answer), json, server.forgets && turn === 2 ? 404 : 200)(request, response);
    },
  });
  onTestFinished(() => server.stop());
  const exchange = async () => {
    const { answers } = await pipe(server.origin, [INITIALIZE, { id: 1, method: 'ping' }]);
    expect(answers).toMatchObject([{ id: 0 }, { id: 1, result: {} }]);
    expect(server.requests[1].headers['mcp-protocol-version']).toBe('2025-06-18');
    return server.requests.splice(0).map(({ method, headers }) => `${method} ${headers['mcp-session-id'] ?? '-'}`);
  };
  expect(await exchange()).toEqual(['POST -', 'POST abc', 'DELETE abc']);
  server.forgets = true;
  expect(await exchange()).toEqual(['POST -', 'POST abc', 'POST -']);
});

test.each([
  ['a wrong token', () => gateway.url, /^forbidden: .*GATEWAY_TOKEN/],
  ['no gateway', async () => `127.0.0.1:${await freePort()}`, /^unreachable: No gateway answers.*ECONNREFUSED/],
  ['a sign-in proxy', redirect('/login'), /^http_error: .*redirects/],
  ['a web page', reply('<p>Hello'), /^http_error: .*does not look like a gateway/],
  ['a stream that ends early', reply(': hello\n\n', { 'content-type': 'text/event-stream' }), /^unreachable: .*broke/],
])('with %s, a request gets an error that says so', async (_, way, cause) => {
  if (way.length > 0) site.routes['/mcp'] = way;
  const url = way.length > 0 ? site.origin : await way();
  const { answers, stderr } = await pipe(url, [INITIALIZE], { GATEWAY_TOKEN: 'mistaken' });
  expect(answers).toMatchObject([{ id: 0, error: { message: expect.stringMatching(cause) } }]);
  expect(stderr).not.toContain('mistaken');
});

test('takes its token from a file too', async () => {
  const file = join(testFolder(), 'token');
  writeFileSync(file, `${GATEWAY_TOKEN}\r\n`);
  expect((await pipe(gateway.url, [INITIALIZE], { GATEWAY_TOKEN_FILE: file })).answers[0].result).toBeDefined();
});

test.each([
  ['https://me:hunter2@127.0.0.1/mcp', 'fine'],
  ['127.0.0.1', 'hunter2\nsecond line'],
])('refuses to start with a secret out of place, without showing it', async (url, token) => {
  const { code, stderr } = await pipe(url, [], { GATEWAY_TOKEN: token });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^invalid_input/)]);
  expect(stderr).not.toContain('hunter2');
});

test('loads only two small packages, which keeps its start short', async () => {
  const folder = testFolder();
  const hooks = `import { writeSync } from 'node:fs';
    export const load = (url, context, next) => (writeSync(2, url + '\\n'), next(url, context));`;
  writeFileSync(join(folder, 'hooks.mjs'), hooks);
  writeFileSync(join(folder, 'spy.mjs'), `(await import('node:module')).register('./hooks.mjs', import.meta.url);`);
  const NODE_OPTIONS = `--import=${pathToFileURL(join(folder, 'spy.mjs'))}`;
  const { stderr } = await pipe(gateway.url, [INITIALIZE], { GATEWAY_TOKEN, NODE_OPTIONS });
  expect(new Set(stderr.match(/(?<=node_modules\/)[^/]+/g))).toEqual(new Set(['commander', 'eventsource-parser']));
});
