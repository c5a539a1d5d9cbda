import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { Redis, type RedisOptions } from 'ioredis';
import { endpointOf, parseAddress } from '../net/address.js';

/** Raise the version when a record changes its shape: old and new replicas run side by side during an update. */
const PREFIX = 'websearch:v1:';
/** The longest that anything waits for Redis, and only until its silence has been noticed. */
const PATIENCE_MS = 250;
const HEARTBEAT_MS = 1000;
const FIRST_CONNECTION_MS = 2000;

const OPTIONS = {
  keyPrefix: PREFIX,
  lazyConnect: true,
  // A command is answered now or from local state. Sent again later, it would count twice.
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  autoResubscribe: false,
  connectTimeout: 3000,
  socketTimeout: 5000,
  retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
  // After a failover, the same name leads to the new primary.
  reconnectOnError: ({ message }) => message.startsWith('READONLY'),
} satisfies RedisOptions;

/** Hosted services and TLS routers pick the server by the name in the handshake, which ioredis leaves out. */
function tlsFor(url: URL, ca?: string[]): RedisOptions['tls'] {
  const { host } = endpointOf(url);
  return url.protocol === 'rediss:' ? { ca, servername: parseAddress(host) ? undefined : host } : undefined;
}

function inTime<T>(reply: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    // After a busy spell of this process, timers run before the replies that arrived meanwhile are read.
    const timer = setTimeout(() => setImmediate(() => reject(new Error('it does not answer'))), PATIENCE_MS);
    reply.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

interface LinkEvents {
  up: [];
  down: [why: string];
  settled: [];
  news: [news: object];
  garbled: [cause: unknown];
}

/** The connections to Redis, and whether they work. One failure takes it out of use, until a heartbeat succeeds. */
export class RedisLink extends EventEmitter<LinkEvents> {
  private readonly id = randomUUID();
  private readonly channel: string;
  private readonly commands: Redis;
  private readonly news: Redis;
  /** `refused` is down for a cause that Redis itself has named. */
  private state?: 'up' | 'down' | 'refused' | 'closed';
  private heartbeat?: NodeJS.Timeout;

  constructor(url: string, trustedRoots?: string[]) {
    super();
    this.commands = new Redis(url, { ...OPTIONS, tls: tlsFor(new URL(url), trustedRoots) });
    this.news = this.commands.duplicate();
    // Channels ignore the database number, which is how two installations keep apart on one server.
    this.channel = `${PREFIX}news:${this.commands.options.db}`;
    this.news.on('message', (_channel, text) => this.hear(text));
    for (const client of [this.commands, this.news]) {
      client.on('ready', () => this.check());
      client.on('error', (error) => this.fail(error));
      client.on('close', () => this.fail(new Error('the connection closed')));
    }
  }

  /** Resolves once it is known whether Redis can be used. It keeps trying either way. */
  async start(): Promise<void> {
    const settled = once(this, 'settled');
    const timer = setTimeout(() => this.fail(new Error('it does not answer')), FIRST_CONNECTION_MS);
    for (const client of [this.commands, this.news]) client.connect().catch((error) => this.fail(error));
    this.heartbeat = setInterval(() => this.check(), HEARTBEAT_MS).unref();
    await settled;
    clearTimeout(timer);
  }

  /** Redis's reply, or `undefined` when there is none to be had. */
  async ask<T>(command: (redis: Redis) => Promise<T>): Promise<T | undefined> {
    if (this.state !== 'up') return undefined;
    return inTime(command(this.commands)).catch((error) => void this.fail(error));
  }

  /** Reaches every other link to the same database. */
  async publish(news: object): Promise<void> {
    await this.ask((redis) => redis.publish(this.channel, JSON.stringify({ sender: this.id, news })));
  }

  close(): void {
    this.state = 'closed';
    clearInterval(this.heartbeat);
    this.commands.disconnect();
    this.news.disconnect();
  }

  private hear(text: string): void {
    try {
      const { sender, news } = JSON.parse(text);
      if (sender !== this.id) this.emit('news', news);
    } catch (cause) {
      this.emit('garbled', cause);
    }
  }

  private check(): void {
    if (this.commands.status !== 'ready' || this.news.status !== 'ready') return;
    // Refused its database, ioredis goes on in number 0, which may be another installation's.
    const { db } = this.commands.options;
    const selected = db ? this.commands.select(db) : undefined;
    // A write, because a server that is full or read-only still answers a ping.
    const write = this.commands.set('heartbeat', '1', 'PX', HEARTBEAT_MS);
    inTime(Promise.all([selected, write, this.news.subscribe(this.channel)])).then(
      () => this.recover(),
      (error) => this.fail(error),
    );
  }

  private recover(): void {
    if (this.state === 'up' || this.state === 'closed') return;
    this.state = 'up';
    this.emit('up');
    this.emit('settled');
  }

  /** Tells an outage's first cause, and then a refusal: a Redis that was still starting may go on to want a password. */
  private fail({ name, code, message }: NodeJS.ErrnoException): void {
    const state = name === 'ReplyError' ? 'refused' : 'down';
    if (this.state === state || this.state === 'refused' || this.state === 'closed') return;
    this.state = state;
    this.emit('down', code ?? message);
    this.emit('settled');
  }
}
