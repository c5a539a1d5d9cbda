import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { limitSlowClients } from './slow-clients.js';

test('a client that does not take its reply is cut off, while one that waits for its answer is not', async () => {
  const server = createServer();
  limitSlowClients(server, { patienceMs: 1 });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();

  const patient = fetch(`http://127.0.0.1:${port}/`);
  const [, awaited] = await once(server, 'request');
  const slow = connect(port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void slow.destroy());
  slow.pause().write('GET / HTTP/1.1\r\nHost: gateway\r\n\r\n');
  const [, untaken] = await once(server, 'request');
  untaken.write(Buffer.alloc(2 ** 26));
  await once(untaken, 'close');

  awaited.writeHead(204).end();
  expect((await patient).status).toBe(204);
});
