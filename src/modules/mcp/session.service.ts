import { hash, randomBytes } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Response } from 'express';
import { LRUCache } from 'lru-cache';
import { BriefMap } from '../../common/brief-map.js';
import type { Caller } from '../../common/call-context.js';
import { GatewaySecret } from '../../common/gateway-secret.js';
import { HttpRefusal, RpcCode } from '../../common/http/http-refusal.js';
import { whenClosed } from '../../common/http/when-closed.js';
import { Lifecycle } from '../../common/lifecycle.js';
import { Store } from '../../common/store/store.js';
import { openEventStream } from './event-stream.js';

const REMEMBER_ENDED_MS = 7 * 86_400_000;
const MAX_STREAMS = 1024;

/**
 * Sessions of 2025 clients. An id is a random value signed together with its caller, so nothing need be kept per session:
 * clients abandon them freely, and never start a new one after a 404.
 */
@Injectable()
export class SessionService implements OnModuleDestroy {
  private readonly streams = new Map<string, Response>();
  /** Of the sessions in use, whose signatures need no second check. */
  private readonly owners = new LRUCache<string, string>({ max: 2000 });
  private readonly calls = new BriefMap<string, AbortController>();

  constructor(
    private readonly secret: GatewaySecret,
    private readonly store: Store,
    private readonly lifecycle: Lifecycle,
  ) {
    store.listen('session-ended', (id) => this.release(id));
    store.listen('call-cancelled', (key) => this.calls.get(key)?.abort());
  }

  open(caller: Caller): string {
    const nonce = randomBytes(16).toString('base64url');
    return `${nonce}.${this.secret.sign('session', nonce, caller.id)}`;
  }

  async verify(id: string, caller: Caller): Promise<void> {
    if (this.isGenuine(id, caller) && !(await this.store.get(`ended:${id}`))) return;
    throw new HttpRefusal(404, 'Session not found. Connect again.', { rpcCode: RpcCode.sessionNotFound });
  }

  async end(id: string): Promise<void> {
    await this.store.set(`ended:${id}`, '1', REMEMBER_ENDED_MS);
    this.store.announce('session-ended', id);
    this.release(id);
  }

  /** The gateway has nothing to announce, so the stream carries only keep-alives. A newer one replaces an older. */
  stream(id: string, response: Response): void {
    // A client that left while it was being admitted must not take the place of an open stream.
    if (response.closed) return;
    if (this.streams.size >= MAX_STREAMS && !this.streams.has(id)) {
      // To clients this status means that there is no stream, and they go on without one.
      throw new HttpRefusal(405, 'Too many streams are open. Calls need none.', { headers: { allow: 'POST, DELETE' } });
    }
    this.streams.get(id)?.end();
    this.streams.set(id, response);
    whenClosed(response, () => this.streams.get(id) === response && this.streams.delete(id));
    openEventStream(response);
    if (this.lifecycle.phase === 'draining') response.end();
  }

  /** Lets a later request of the same session cancel this call. Returns the function that forgets it. */
  track(id: string, requestId: unknown, call: AbortController): () => void {
    const key = callKey(id, requestId);
    this.calls.set(key, call);
    return () => this.calls.get(key) === call && this.calls.delete(key);
  }

  cancel(id: string, requestId: unknown): void {
    const key = callKey(id, requestId);
    const call = this.calls.get(key);
    if (call) call.abort();
    else this.store.announce('call-cancelled', key);
  }

  /** An open stream would hold up the shutdown. Clients open it again by themselves. */
  onModuleDestroy(): void {
    for (const stream of this.streams.values()) stream.end();
  }

  private isGenuine(id: string, caller: Caller): boolean {
    if (this.owners.get(id) === caller.id) return true;
    const dot = id.indexOf('.');
    const genuine = this.secret.verifies(id.slice(dot + 1), 'session', id.slice(0, dot), caller.id);
    if (genuine) this.owners.set(id, caller.id);
    return genuine;
  }

  private release(id: string): void {
    this.streams.get(id)?.end();
    for (const [key, call] of this.calls) if (key.startsWith(`${id} `)) call.abort();
  }
}

/** Hashed, because the client chooses the request id and the key travels to every replica. */
const callKey = (id: string, requestId: unknown) => `${id} ${hash('sha1', JSON.stringify([requestId]), 'base64url')}`;
