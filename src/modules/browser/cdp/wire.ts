import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { ByteSplitter } from '../../../common/byte-splitter.js';

/** Whole text messages to and from a browser, however they travel. */
export abstract class Wire extends EventEmitter<{ message: [text: string]; activity: []; close: [cause: string] }> {
  abstract send(text: string): void;

  abstract close(): void;
}

/** Chrome's `--remote-debugging-pipe`: messages end in a NUL byte. Chrome exits when the pipe closes. */
export class PipeWire extends Wire {
  constructor(
    private readonly toBrowser: Writable,
    private readonly fromBrowser: Readable,
  ) {
    super();
    const closed = () => this.emit('close', 'the browser exited');
    toBrowser.on('error', closed);
    fromBrowser.on('error', closed).on('close', closed);
    const splitter = new ByteSplitter(0);
    fromBrowser.on('data', (chunk: Buffer) => {
      this.emit('activity');
      for (const message of splitter.push(chunk)) this.emit('message', String(message));
    });
  }

  send(text: string): void {
    this.toBrowser.write(`${text}\0`);
  }

  close(): void {
    this.toBrowser.destroy();
    this.fromBrowser.destroy();
  }
}
