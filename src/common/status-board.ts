import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import type { CheckName } from './config/health.settings.js';

export interface Status {
  healthy: boolean;
  /** One word, shown to anyone in `/health`: never a host, user or secret. */
  state: string;
  /** The cause, for the operator alone. */
  detail?: string;
}

export interface StatusEntry extends Status {
  since: Date;
}

interface News {
  change: [check: CheckName, entry: StatusEntry];
  loginLoaded: [];
  /** A caller asked a listed host for something, and was either served or sent to sign in. */
  loginUsed: [accepted: boolean];
}

/** How news travels up: each module posts its own state here, and whoever cares reads it or listens. */
@Injectable()
export class StatusBoard extends EventEmitter<News> {
  private readonly board = new Map<CheckName, StatusEntry>();

  get entries(): ReadonlyMap<CheckName, StatusEntry> {
    return this.board;
  }

  post(check: CheckName, status: Status): void {
    const before = this.board.get(check);
    const unchanged = before?.state === status.state;
    const entry = { ...status, since: unchanged ? before.since : new Date() };
    this.board.set(check, entry);
    if (!unchanged) this.emit('change', check, entry);
  }

  /** A new login may be no better than the last, so an expired one stays expired until the probe has tried this one. */
  announceLogin(): void {
    if (this.board.get('login')?.state !== 'expired') this.post('login', { healthy: true, state: 'loaded' });
    this.emit('loginLoaded');
  }
}
