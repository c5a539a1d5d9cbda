import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import type { WebSocket } from 'ws';
import type { Wire } from '../cdp/wire.js';
import { RELAY_PORTS } from './tether.js';

/** A gateway sends a heartbeat every second. One whose node has vanished must not keep its port and tabs. */
const SILENCE_MS = 20_000;
const FAREWELL_MS = 1000;

// Messages hold whole pages, so they are told apart by how they begin rather than parsed.
const BIND = /^\{"id":(\d+),"method":"Tethering\.bind","params":\{"port":(\d+)\}/;
const TAB_OPENED = /^\{"id":\d+,"result":\{"targetId":"(\w+)"\}/;
const TAB_CLOSED = /^\{"method":"Target\.detachedFromTarget","params":\{"sessionId":"\w+","targetId":"(\w+)"/;

/** One gateway's link through the relay. Its ports and tabs last no longer than the link. */
export class RelayedGateway {
  private readonly tabs = new Set<string>();
  private readonly ended = new AbortController();

  /** `hold` keeps a connection from Chrome until the gateway collects it, and returns its ticket. */
  constructor(
    private readonly gateway: WebSocket,
    private readonly chrome: Wire,
    private readonly firstPort: number,
    private readonly hold: (socket: Socket) => string,
  ) {
    const silence = setTimeout(() => gateway.terminate(), SILENCE_MS);
    gateway.on('message', (data) => {
      silence.refresh();
      this.fromGateway(data.toString());
    });
    gateway.on('error', () => gateway.terminate());
    gateway.once('close', () => {
      clearTimeout(silence);
      this.tidy();
    });
    chrome.on('message', (text) => this.fromChrome(text));
    chrome.once('close', () => gateway.terminate());
  }

  private fromGateway(text: string): void {
    const [, id, port] = BIND.exec(text) ?? [];
    if (!id) return void this.chrome.send(text);
    this.bind(Number(port)).then(
      () => this.tell({ id: Number(id), result: {} }),
      ({ message }) => this.tell({ id: Number(id), error: { message } }),
    );
  }

  private fromChrome(text: string): void {
    const opened = TAB_OPENED.exec(text)?.[1];
    if (opened) this.tabs.add(opened);
    else this.tabs.delete(TAB_CLOSED.exec(text)?.[1] ?? '');
    // A tab that was asked for just before the link ended opens after it.
    if (this.ended.signal.aborted) this.closeTabs();
    else this.gateway.send(text);
  }

  private async bind(port: number): Promise<void> {
    if (port < this.firstPort || port >= this.firstPort + RELAY_PORTS) throw new Error('not one of the relay’s ports');
    const server = createServer({ noDelay: true }, (socket) =>
      this.tell({ method: 'Tethering.accepted', params: { port, connectionId: this.hold(socket) } }),
    );
    await once(server.listen({ host: '127.0.0.1', port, signal: this.ended.signal }), 'listening');
  }

  private tell(message: object): void {
    this.gateway.send(JSON.stringify(message));
  }

  private tidy(): void {
    this.ended.abort();
    this.closeTabs();
    setTimeout(() => this.chrome.close(), FAREWELL_MS).unref();
  }

  private closeTabs(): void {
    for (const targetId of this.tabs) {
      this.chrome.send(JSON.stringify({ id: 0, method: 'Target.closeTarget', params: { targetId } }));
    }
    this.tabs.clear();
  }
}
