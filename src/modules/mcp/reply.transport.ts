import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { Response } from 'express';
import { openEventStream } from './event-stream.js';

/** A reply up to this length leaves in one write with its headers. */
const SHORT_CHARS = 16_384;

/** A long string that the client does not read would be held twice, and be counted by its characters. */
function encode(value: unknown, before = '', after = ''): string | Buffer {
  const text = before + JSON.stringify(value) + after;
  return text.length <= SHORT_CHARS ? text : Buffer.from(text);
}

export interface ReplyShape {
  /** How many requests the POST holds. */
  expected: number;
  batch: boolean;
  stream: boolean;
}

/**
 * Carries the answers to one POST. The SDK's own transport converts each request and reply to web streams,
 * which costs more than the rest of a call's protocol work, and refuses clients that send no `Accept`.
 */
export class ReplyTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  private readonly answers: JSONRPCMessage[] = [];
  private readonly cancelled = new Set<RequestId | undefined>();
  private settled = 0;

  constructor(
    private readonly response: Response,
    private readonly shape: ReplyShape,
  ) {}

  async start(): Promise<void> {
    if (this.shape.stream) openEventStream(this.response);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    const { response, shape, answers } = this;
    if (response.writableEnded) return;
    const isAnswer = !('method' in message);
    const isWanted = !isAnswer || !this.cancelled.has(message.id);
    if (isWanted && shape.stream) response.write(encode(message, 'event: message\ndata: ', '\n\n'));
    else if (isWanted && isAnswer) answers.push(message);
    if (!isAnswer || ++this.settled < shape.expected) return;
    if (shape.stream) response.end();
    else if (answers.length === 0) response.status(202).end();
    else response.setHeader('content-type', 'application/json').end(encode(shape.batch ? answers : message));
  }

  /** A cancelled request gets no answer: its client has forgotten the id, and would report one as a fault. */
  withhold(id: RequestId): void {
    this.cancelled.add(id);
  }

  async close(): Promise<void> {
    this.onclose?.();
  }
}
