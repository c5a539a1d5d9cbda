import type { Settings } from '../config/settings.js';
import type { Log } from '../logging/log.js';
import type { StatusBoard } from '../status-board.js';
import { MemoryStore } from './memory.store.js';
import { RedisStore } from './redis.store.js';
import type { Store } from './store.js';

export async function openStore({ server, reach }: Settings, board: StatusBoard, log: Log): Promise<Store> {
  if (!server.REDIS_URL) return new MemoryStore();
  const { RedisLink } = await import('./redis-link.js');
  const link = new RedisLink(server.REDIS_URL, reach.trustedRoots);
  link.on('up', () => {
    log.info('Redis is ready');
    board.post('store', { healthy: true, state: 'shared' });
  });
  link.on('down', (why) => {
    log.warn('Redis is unavailable, so this replica goes on with its own state', { why });
    board.post('store', { healthy: false, state: 'local', detail: `Redis is unavailable: ${why}` });
  });
  link.on('garbled', (error) => log.warn('a message on the replicas’ channel was not understood', { error }));
  const store = new RedisStore(link);
  await link.start();
  return store;
}
