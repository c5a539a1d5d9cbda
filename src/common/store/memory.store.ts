import { LRUCache } from 'lru-cache';
import { Store } from './store.js';

const MAX_KEYS = 50_000;
const MAX_CACHED_CHARACTERS = 16_000_000;

export class MemoryStore extends Store {
  private readonly values = new LRUCache<string, string>({ max: MAX_KEYS });
  private readonly cached = new LRUCache<string, string>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: (value, key) => key.length + value.length,
  });
  private readonly windows = new LRUCache<string, { count: number; endsAt: number }>({ max: MAX_KEYS });

  async get(key: string): Promise<string | undefined> {
    return this.values.get(key);
  }

  async set(key: string, value: string, ttlMs: number): Promise<void> {
    this.values.set(key, value, { ttl: ttlMs });
  }

  async claim(key: string, ttlMs: number): Promise<boolean> {
    if (this.values.has(key)) return false;
    this.values.set(key, '1', { ttl: ttlMs });
    return true;
  }

  async cache(key: string, value: string, ttlMs: number): Promise<void> {
    this.cached.set(key, value, { ttl: ttlMs });
  }

  async recall(key: string): Promise<string | undefined> {
    return this.cached.get(key);
  }

  async count(key: string, windowMs: number): Promise<{ count: number; resetInMs: number }> {
    const now = performance.now();
    let window = this.windows.get(key);
    if (!window || window.endsAt <= now) {
      window = { count: 0, endsAt: now + windowMs };
      this.windows.set(key, window);
    }
    return { count: ++window.count, resetInMs: window.endsAt - now };
  }

  /** What `set` and `claim` keep, each with the time that it has left. */
  entries(): { key: string; value: string; ttlMs: number }[] {
    return [...this.values].map(([key, value]) => ({ key, value, ttlMs: this.values.getRemainingTTL(key) }));
  }

  // A gateway with this store has no other replica to talk to.
  announce(): void {}

  listen(): void {}
}
