import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { CdpConnection } from './connection.js';
import { PipeWire } from './wire.js';

test('a peer that answers with something other than JSON ends the link, and not the gateway', async () => {
  const fromPeer = new PassThrough();
  const { browser } = new CdpConnection(new PipeWire(new PassThrough(), fromPeer), 5);
  const answer = browser.send('Browser.getVersion');
  fromPeer.write('Welcome to the chat\0');
  await expect(answer).rejects.toThrow(/does not speak Chrome’s protocol/);
});
