import { Redis } from 'ioredis';
import { freePort } from '../../bench/ports.mjs';
import { startUntil } from './daemon.js';
import { program } from './programs.js';

export const REDIS_PASSWORD = 'redis-password';

/** A real Redis on loopback that keeps nothing on disk. `env` makes a gateway one of its replicas. */
export async function startRedis() {
  const [server, port] = [await program('redis-server'), await freePort()];
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--requirepass', REDIS_PASSWORD];
  const start = () => startUntil((log) => log.includes('Ready to accept connections'), server, args);
  const url = `redis://:${REDIS_PASSWORD}@127.0.0.1:${port}`;
  let running = await start();
  return {
    url,
    env: { REDIS_URL: url, GATEWAY_SECRET: 'one secret for all replicas of this test' },
    async use(work) {
      const client = new Redis(url);
      return work(client).finally(() => client.disconnect());
    },
    /** A frozen server keeps its connections open and answers nothing. */
    freeze: () => running.child.kill('SIGSTOP'),
    thaw: () => running.child.kill('SIGCONT'),
    stop: () => running.kill(),
    async restart() {
      await running.kill();
      running = await start();
    },
  };
}
