import { BriefMap } from '../../../common/brief-map.js';
import { GatewayError } from '../../../common/gateway-error.js';
import { parseFields } from '../../../common/json-path.js';
import { CdpError, CdpSession } from './session.js';
import type { Wire } from './wire.js';

export interface CdpMessage {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: { sessionId?: string };
  result?: unknown;
  error?: { message: string };
}

interface Pending {
  method: string;
  sessionId?: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** One link to a browser. It attaches only to what the gateway opens, so a person's tabs are never touched. */
export class CdpConnection {
  readonly browser = new CdpSession(this);
  /** Sees each event first. Returning true keeps it from the sessions. */
  readonly taps = new Set<(event: CdpMessage) => boolean>();
  private readonly sessions = new Map<string | undefined, CdpSession>([[undefined, this.browser]]);
  private readonly pending = new BriefMap<number, Pending>();
  private readonly heartbeat: NodeJS.Timeout;
  private lastId = 0;

  /** A dead tunnel does not close, it falls silent; so the link is given up after `patienceSeconds` of silence. */
  constructor(
    private readonly wire: Wire,
    patienceSeconds: number,
  ) {
    let silentFor = 0;
    wire.on('message', (text) => {
      const message = parseFields(text);
      if (message) this.receive(message);
      else this.close('it does not speak Chrome’s protocol');
    });
    wire.on('close', (cause) => this.close(cause));
    wire.on('activity', () => {
      silentFor = 0;
    });
    this.heartbeat = setInterval(() => {
      if (++silentFor > patienceSeconds) this.close(`the browser was silent for ${patienceSeconds} s`);
      else this.browser.tell('Browser.getVersion');
    }, 1000).unref();
  }

  request(method: string, params: unknown, sessionId?: string): Promise<unknown> {
    if (this.browser.goneBecause) return Promise.reject(this.browser.goneBecause);
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.pending.set(id, { method, sessionId, resolve, reject });
      this.wire.send(JSON.stringify({ id, method, params, sessionId }));
    });
  }

  session(id: string): CdpSession {
    const session = this.sessions.get(id) ?? new CdpSession(this, id);
    this.sessions.set(id, session);
    return session;
  }

  close(cause: string): void {
    if (this.browser.goneBecause) return;
    clearInterval(this.heartbeat);
    const message = `The browser was lost: ${cause}. The gateway reconnects by itself; try again shortly.`;
    const error = new GatewayError('browser_unavailable', message);
    for (const id of [...this.sessions.keys()]) this.end(id, error);
    for (const [id, { reject }] of this.pending) {
      this.pending.delete(id);
      reject(error);
    }
    this.wire.close();
  }

  private receive(message: CdpMessage): void {
    const { id, method, params, sessionId, error } = message;
    if (id !== undefined) {
      const command = this.pending.get(id);
      this.pending.delete(id);
      if (error) command?.reject(new CdpError(`${command.method}: ${error.message}`));
      else command?.resolve(message.result);
      return;
    }
    if (method === 'Target.detachedFromTarget' && params?.sessionId) {
      this.end(params.sessionId, new CdpError('The tab was closed.'));
    }
    for (const tap of this.taps) if (tap(message)) return;
    if (method === 'Inspector.targetCrashed' && sessionId) this.end(sessionId, new CdpError('The tab crashed.'));
    (this.sessions.get(sessionId) as NodeJS.EventEmitter | undefined)?.emit(String(method), params);
  }

  /** Chrome never answers the commands that a closed or crashed target still owed. */
  private end(sessionId: string | undefined, reason: Error): void {
    for (const [id, command] of this.pending) {
      if (command.sessionId !== sessionId) continue;
      this.pending.delete(id);
      command.reject(reason);
    }
    const session = this.sessions.get(sessionId);
    if (!session) return;
    this.sessions.delete(sessionId);
    session.goneBecause = reason;
    session.emit('gone', reason);
  }
}
