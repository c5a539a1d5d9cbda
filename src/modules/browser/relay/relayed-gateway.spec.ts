import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { RelayedGateway } from './relayed-gateway.js';

const end = () => Object.assign(new EventEmitter(), { send: vi.fn(), close: vi.fn(), terminate: vi.fn() });

test('a gateway’s tabs are closed once each, also one that opens after the gateway has gone', () => {
  const [gateway, chrome] = [end(), end()];
  new RelayedGateway(gateway, chrome, 9223, () => '');
  const opens = (targetId) => chrome.emit('message', JSON.stringify({ id: 1, result: { targetId } }));
  opens('EARLY');
  gateway.emit('close');
  opens('LATE');
  expect(chrome.send.mock.calls.map(([text]) => JSON.parse(text))).toMatchObject([
    { method: 'Target.closeTarget', params: { targetId: 'EARLY' } },
    { method: 'Target.closeTarget', params: { targetId: 'LATE' } },
  ]);
});
