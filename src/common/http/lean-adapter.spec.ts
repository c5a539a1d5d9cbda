import { once } from 'node:events';
import { IncomingMessage } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { LeanAdapter } from './lean-adapter.js';

test('requests and replies have Express’s methods from birth, and other servers’ do not', async () => {
  const adapter = new LeanAdapter();
  adapter.initHttpServer({});
  const server = adapter.getHttpServer();
  const prototypesOf = (...exchange) => exchange.map((object) => Object.getPrototypeOf(object));
  let atBirth;
  server.prependListener('request', (request, response) => {
    atBirth = prototypesOf(request, response);
  });
  adapter.get('/', (request, response) => {
    const kept = prototypesOf(request, response).map((prototype, at) => prototype === atBirth[at]);
    response.status(201).json({ kept, word: request.query.word });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => adapter.close());

  const answer = await fetch(`http://127.0.0.1:${server.address().port}/?word=otter`);
  expect([answer.status, await answer.json()]).toEqual([201, { kept: [true, true], word: 'otter' }]);
  expect('query' in IncomingMessage.prototype).toBe(false);
});
