import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

const RANGE = 2000;
/** Each test worker has a range of its own, below the ports from 32768 up that a system hands out by itself. */
const FIRST = 20_000 + RANGE * (Number(process.env.VITEST_POOL_ID ?? 0) % 6);
let next = randomInt(RANGE);

/** A port that nothing listens on, and that no other server or connection takes before it is used. */
export async function freePort() {
  for (let tries = 0; tries < RANGE; tries++) {
    const port = FIRST + (next++ % RANGE);
    const server = createServer().listen(port, '127.0.0.1');
    const [fault] = await once(server, 'listening').catch((error) => [error]);
    if (fault) continue;
    await once(server.close(), 'close');
    return port;
  }
  throw new Error(`No port from ${FIRST} to ${FIRST + RANGE - 1} is free.`);
}
