import { once } from 'node:events';
import { IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { LeanAdapter } from './lean-adapter.js';
import { readJson } from './read-json.js';

async function listening() {
  const adapter = new LeanAdapter();
  adapter.initHttpServer({});
  const server = adapter.getHttpServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => adapter.close());
  return { adapter, server, port: server.address().port };
}

test('requests and replies have Express’s methods from birth, and other servers’ do not', async () => {
  const { adapter, server, port } = await listening();
  const prototypesOf = (...exchange) => exchange.map((object) => Object.getPrototypeOf(object));
  let atBirth;
  server.prependListener('request', (request, response) => {
    atBirth = prototypesOf(request, response);
  });
  adapter.get('/', (request, response) => {
    const kept = prototypesOf(request, response).map((prototype, at) => prototype === atBirth[at]);
    response.status(201).json({ kept, word: request.query.word });
  });

  const answer = await fetch(`http://127.0.0.1:${port}/?word=otter`);
  expect([answer.status, await answer.json()]).toEqual([201, { kept: [true, true], word: 'otter' }]);
  expect('query' in IncomingMessage.prototype).toBe(false);
});

test('a client that hangs up as soon as it has sent, as one that cancels may, is still heard and known', async () => {
  const { adapter, port } = await listening();
  const heard = new Promise((resolve) =>
    adapter.post('/', async (request) => resolve([request.ip, await readJson(request, 100)])),
  );
  connect(port, '127.0.0.1').end('POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3\r\n\r\n[7]');
  expect(await heard).toEqual(['127.0.0.1', [7]]);
});
