import { EventEmitter } from 'node:events';
import type { OnApplicationShutdown } from '@nestjs/common';
import type { Redis } from 'ioredis';
import { LRUCache } from 'lru-cache';
import { MemoryStore } from './memory.store.js';
import type { RedisLink } from './redis-link.js';
import { Store } from './store.js';

/** One script, so that a count can never be left without its expiry. */
const COUNT = `
  local count = redis.call('INCR', KEYS[1])
  if redis.call('PTTL', KEYS[1]) < 0 then redis.call('PEXPIRE', KEYS[1], ARGV[1]) end
  return { count, redis.call('PTTL', KEYS[1]) }`;

/** Few enough for Redis to answer well within the link's patience. */
const RESTORED_AT_ONCE = 200;

type News = { topic: string; message: string } | { key: string; value: string; ttl: number };

/** Redis takes only a positive whole number of milliseconds. */
const whole = (ms: number) => Math.max(1, Math.ceil(ms));

/**
 * The store of several replicas. Each also keeps a copy of what any of them has set, so that it can go on alone while
 * Redis is away. When Redis is back, it hands in its own writes, and whatever else a restart has made Redis forget.
 */
export class RedisStore extends Store implements OnApplicationShutdown {
  private readonly local = new MemoryStore();
  private readonly unsent = new LRUCache<string, string>({ max: 10_000 });
  private readonly topics = new EventEmitter();

  constructor(private readonly link: RedisLink) {
    super();
    link.on('news', (news) => this.hear(news as News));
    link.on('up', () => {
      for (const [key, value] of [...this.unsent]) this.share(key, value, this.unsent.getRemainingTTL(key));
      this.restore();
    });
  }

  async get(key: string): Promise<string | undefined> {
    return (await this.link.ask((redis) => redis.get(key))) ?? this.local.get(key);
  }

  async set(key: string, value: string, ttlMs: number): Promise<void> {
    await Promise.all([this.local.set(key, value, ttlMs), this.share(key, value, ttlMs)]);
  }

  async claim(key: string, ttlMs: number): Promise<boolean> {
    // A Redis that has restarted has forgotten the claims that the replicas still know of.
    if ((await this.local.get(key)) !== undefined) return false;
    const reply = await this.link.ask((redis) => redis.set(key, '1', 'PX', whole(ttlMs), 'NX'));
    const won = reply === undefined ? await this.local.claim(key, ttlMs) : reply === 'OK';
    if (won) await this.set(key, '1', ttlMs);
    return won;
  }

  async cache(key: string, value: string, ttlMs: number): Promise<void> {
    await this.local.cache(key, value, ttlMs);
    await this.link.ask((redis) => redis.set(`cache:${key}`, value, 'PX', whole(ttlMs)));
  }

  async recall(key: string): Promise<string | undefined> {
    return (await this.local.recall(key)) ?? (await this.link.ask((redis) => redis.get(`cache:${key}`))) ?? undefined;
  }

  async count(key: string, windowMs: number): Promise<{ count: number; resetInMs: number }> {
    const own = await this.local.count(key, windowMs);
    const reply = await this.link.ask((redis) => redis.eval(COUNT, 1, `count:${key}`, whole(windowMs)));
    if (!reply) return own;
    const [count, resetInMs] = reply as [number, number];
    return { count, resetInMs };
  }

  announce(topic: string, message: string): void {
    this.link.publish({ topic, message } satisfies News);
  }

  listen(topic: string, listener: (message: string) => void): void {
    this.topics.on(topic, listener);
  }

  onApplicationShutdown(): void {
    this.link.close();
  }

  private async share(key: string, value: string, ttlMs: number): Promise<void> {
    const ttl = whole(ttlMs);
    this.unsent.set(key, value, { ttl });
    const [stored] = await Promise.all([
      this.link.ask((redis) => redis.set(key, value, 'PX', ttl)),
      this.link.publish({ key, value, ttl } satisfies News),
    ]);
    if (stored && this.unsent.peek(key) === value) this.unsent.delete(key);
  }

  /** For the replicas that start later, and have no copy. */
  private async restore(): Promise<void> {
    const known = this.local.entries();
    while (known.length > 0) {
      const batch = known.splice(0, RESTORED_AT_ONCE);
      const offer = (redis: Redis) =>
        Promise.all(batch.map(({ key, value, ttlMs }) => redis.set(key, value, 'PX', whole(ttlMs), 'NX')));
      if (!(await this.link.ask(offer))) return;
    }
  }

  private hear(news: News): void {
    if ('topic' in news) this.topics.emit(news.topic, news.message);
    else this.local.set(news.key, news.value, news.ttl);
  }
}
