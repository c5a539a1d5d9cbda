import { request } from 'node:http';
import { connect } from 'node:net';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { CLIENTS } from './support/clients.js';
import { pageOf, startGateway } from './support/gateway.js';
import { article, startSite } from './support/site.js';

const INITIALIZE = {
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
};

let site;
let gateway;
const hanging = new Map();

beforeAll(async () => {
  site = await startSite({
    '/news': article('Results'),
    '/hang': (incoming, response) => {
      hanging.set(incoming.url, 'open');
      response.on('close', () => hanging.set(incoming.url, 'closed'));
    },
  });
  gateway = await startGateway({ INTRANET_HOSTS: site.host });
});

afterAll(() => Promise.all([gateway.stop(), site.stop()]));

describe.each(Object.keys(CLIENTS))('a %s client', (era) => {
  let connection;
  beforeAll(async () => {
    connection = await CLIENTS[era](gateway.url);
  });
  afterAll(() => connection.client.close());

  test('meets a server named websearch, with a session only in 2025', () => {
    expect(connection.client.getServerVersion().name).toBe('websearch');
    expect(connection.transport.sessionId !== undefined).toBe(era === '2025');
  });

  test('is shown read-only tools whose schemas every model accepts', async () => {
    const { tools } = await connection.client.listTools();
    expect(tools.map(({ name }) => name)).toContain('read_webpage');
    const allowed = ['type', 'description', 'enum', 'minimum', 'maximum', 'items'];
    for (const { annotations, inputSchema, outputSchema } of tools) {
      expect(annotations.readOnlyHint).toBe(true);
      expect(outputSchema).toBeUndefined();
      expect(Object.keys(inputSchema).sort()).toEqual(['properties', 'required', 'type']);
      for (const property of Object.values(inputSchema.properties)) {
        expect(allowed).toEqual(expect.arrayContaining(Object.keys(property)));
        expect(property).toMatchObject({ type: expect.any(String), description: expect.any(String) });
      }
    }
  });

  test('reads a page as one text block', async () => {
    const result = await connection.call('read_webpage', { url: `${site.origin}/news` });
    expect(result.content).toHaveLength(1);
    expect(result.structuredContent).toBeUndefined();
    expect(pageOf(result.content[0].text)).toContain('quarterly figures');
    expect(result._meta.page).toMatchObject({ title: 'Results', via: 'http', nextStart: null });
  });

  test('gets rising progress when it asks', async () => {
    const steps = [];
    await connection.call('read_webpage', { url: `${site.origin}/news` }, { onprogress: (step) => steps.push(step) });
    expect(steps.length).toBeGreaterThan(0);
    expect(steps.map(({ progress }) => progress)).toEqual(steps.map((_, index) => index + 1));
  });

  test('stops the outbound request by cancelling', async () => {
    const path = `/hang?${era}`;
    const controller = new AbortController();
    const call = connection.call('read_webpage', { url: site.origin + path }, { signal: controller.signal });
    await vi.waitFor(() => expect(hanging.get(path)).toBe('open'), 5000);
    controller.abort();
    await expect(call).rejects.toThrow();
    await vi.waitFor(() => expect(hanging.get(path)).toBe('closed'), 5000);
  });

  test('gets bad arguments back as a result, and an unknown tool as a protocol error', async () => {
    const { isError, content } = await connection.call('read_webpage', { max_chars: 'many', colour: 'red' });
    expect(isError).toBe(true);
    expect(content[0].text).toMatch(/^invalid_input: url is required.*max_chars must be a whole.*no argument colour/);
    await expect(connection.call('nothing', {})).rejects.toMatchObject({ code: -32602 });
  });
});

describe('raw HTTP', () => {
  const openSession = async () => ({
    'mcp-session-id': (await gateway.post(INITIALIZE)).headers.get('mcp-session-id'),
  });

  test('a call needs no Accept header, content type, session or handshake', async () => {
    const params = { name: 'read_webpage', arguments: { url: `${site.origin}/news`, max_chars: '500', start: null } };
    const answer = await new Promise((resolve) =>
      request(gateway.url, { method: 'POST' }, resolve).end(
        JSON.stringify({ jsonrpc: '2.0', id: 7, method: 'tools/call', params }),
      ),
    );
    expect(answer.headers['content-type']).toBe('application/json');
    expect(JSON.parse(Buffer.concat(await answer.toArray())).result.content[0].text).toContain('quarterly');
  });

  test('a client that accepts only an event stream gets one', async () => {
    const answer = await gateway.post({ id: 1, method: 'ping' }, { accept: 'text/event-stream' });
    expect(await answer.text()).toMatch(/^event: message\ndata: \{.*"id":1.*\}\n\n$/);
  });

  test('a batch is answered as a batch', async () => {
    const messages = [{ id: 1, method: 'ping' }, { method: 'notifications/initialized' }, { id: 2, method: 'ping' }];
    const answer = await gateway.post(JSON.stringify(messages.map((message) => ({ jsonrpc: '2.0', ...message }))));
    expect((await answer.json()).map(({ id }) => id)).toEqual([1, 2]);
  });

  test.each([
    ['tools/list', null],
    ['tools/list', { cursor: null }],
    ['tools/call', { name: 'read_webpage', arguments: null, _meta: null }],
    ['tools/call', { name: 'read_webpage', _meta: { progressToken: null } }],
    ['tools/call', { name: 'read_webpage', task: { ttl: 1000 } }],
  ])('%s is answered with params %j', async (method, params) => {
    expect(await (await gateway.post({ id: 1, method, params })).json()).toHaveProperty('result');
  });

  test('a client that accepts only JSON gets it, even with a progress token', async () => {
    const params = { name: 'read_webpage', arguments: { url: `${site.origin}/news` }, _meta: { progressToken: 0 } };
    const accept = 'application/json; charset=utf-8';
    expect(await (await gateway.post({ id: 1, method: 'tools/call', params }, { accept })).json()).toHaveProperty(
      'result',
    );
  });

  test.each([
    ['application/json', 202],
    ['text/event-stream', 200],
  ])('a cancelled call gets no answer as %s', async (accept, status) => {
    const headers = { ...(await openSession()), accept };
    const params = { name: 'read_webpage', arguments: { url: `${site.origin}/hang?${status}` } };
    const call = gateway.post({ id: 0, method: 'tools/call', params }, headers);
    await vi.waitFor(() => expect(hanging.get(`/hang?${status}`)).toBe('open'), 30_000);
    await gateway.post({ method: 'notifications/cancelled', params: { requestId: 0 } }, headers);
    const answer = await call;
    expect([answer.status, await answer.text()]).toEqual([status, expect.not.stringContaining('data:')]);
  });

  test('DELETE ends the session and its stream', async () => {
    const headers = await openSession();
    expect((await gateway.post({ method: 'notifications/initialized' }, headers)).status).toBe(202);
    const stream = await fetch(gateway.url, { headers });
    expect(stream.headers.get('content-type')).toBe('text/event-stream');
    expect((await fetch(gateway.url, { method: 'DELETE', headers })).status).toBe(200);
    expect(await stream.text()).toBe('');
    expect((await gateway.post({ id: 2, method: 'ping' }, headers)).status).toBe(404);
  });

  test('hanging up stops the outbound request', async () => {
    const controller = new AbortController();
    const call = gateway.call('read_webpage', { url: `${site.origin}/hang?raw` }, {}, { signal: controller.signal });
    await vi.waitFor(() => expect(hanging.get('/hang?raw')).toBe('open'), 5000);
    controller.abort();
    await expect(call).rejects.toThrow();
    await vi.waitFor(() => expect(hanging.get('/hang?raw')).toBe('closed'), 5000);
  });

  /** Sends the messages in one write, so that the gateway reads them in one turn. */
  async function pipeline(...messages) {
    const { host, hostname, port } = new URL(gateway.url);
    const head = `POST /mcp HTTP/1.1\r\nHost: ${host}\r\nMcp-Session-Id: ${(await openSession())['mcp-session-id']}`;
    const bodies = messages.map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }));
    const socket = connect(Number(port), hostname).setEncoding('utf8');
    onTestFinished(() => socket.destroy());
    socket.write(bodies.map((body) => `${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`).join(''));
    return socket;
  }

  const hangingCall = (id) => ({
    id,
    method: 'tools/call',
    params: { name: 'read_webpage', arguments: { url: `${site.origin}/hang?${id}` } },
  });

  test('a cancellation right behind its call ends it', async () => {
    const cancellation = { method: 'notifications/cancelled', params: { requestId: 'hasty' } };
    let received = '';
    (await pipeline(hangingCall('hasty'), cancellation)).on('data', (text) => {
      received += text;
    });
    await vi.waitFor(() => expect(received.match(/^HTTP\S+ \d+/gm)).toEqual(['HTTP/1.1 202', 'HTTP/1.1 202']), 5000);
  });

  test('hanging up also stops a call whose reply was still waiting its turn', async () => {
    const socket = await pipeline(hangingCall('first'), hangingCall('second'));
    const states = () => [hanging.get('/hang?first'), hanging.get('/hang?second')];
    await vi.waitFor(() => expect(states()).toEqual(['open', 'open']), 5000);
    socket.destroy();
    await vi.waitFor(() => expect(states()).toEqual(['closed', 'closed']), 5000);
  });

  test('GET without a session is not allowed', async () => {
    expect((await fetch(gateway.url)).status).toBe(405);
  });

  test.each([
    ['bad JSON', '{"jsonrpc":', {}, 400, -32700],
    ['an empty body', '', {}, 400, -32700],
    ['JSON that is no message', '{"hello":1}', {}, 400, -32600],
    ['an oversized body', JSON.stringify({ padding: 'x'.repeat(2_000_000) }), {}, 413, -32600],
    ['deep nesting', `${'['.repeat(5000)}${']'.repeat(5000)}`, {}, 400, -32600],
    ['a forged session', { id: 1, method: 'ping' }, { 'mcp-session-id': 'a.b' }, 404, -32001],
    ['an unknown revision', { id: 1, method: 'ping' }, { 'mcp-protocol-version': '1999-01-01' }, 400, -32600],
    ['an unknown method', { id: 1, method: 'nothing' }, {}, 200, -32601],
    ['a cursor that is no text', { id: 1, method: 'tools/list', params: { cursor: 5 } }, {}, 200, -32602],
    ['a call without a name', { id: 1, method: 'tools/call', params: {} }, {}, 200, -32602],
  ])('%s gets a JSON-RPC error', async (_name, body, headers, status, code) => {
    const answer = await gateway.post(body, headers);
    expect(answer.status).toBe(status);
    expect(await answer.json()).toMatchObject({ jsonrpc: '2.0', error: { code } });
  });

  test('a call is logged under the id in its reply', async () => {
    const answer = await gateway.post({ id: 1, method: 'tools/call', params: { name: 'read_webpage' } });
    const entry = { requestId: answer.headers.get('x-request-id'), tool: 'read_webpage', outcome: 'invalid_input' };
    await vi.waitFor(() => expect(gateway.logs()).toContainEqual(expect.objectContaining(entry)));
  });
});
