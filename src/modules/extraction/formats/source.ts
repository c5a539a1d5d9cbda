import { unescape as percentDecode } from 'node:querystring';
import { decodeBuffer } from 'encoding-sniffer';
import type { ExtractionRequest } from '../extraction.types.js';
import { Archive } from './parts/archive.js';
import { isZip, magicOf } from './signatures.js';

const HEAD_BYTES = 2048;
const BYTE_ORDER_MARK_BYTES = 4;

/** A reply's bytes, and what is known of them. */
export class Source {
  readonly bytes: Buffer;
  /** The media type in lower case, without parameters. */
  readonly type: string;
  /** The first bytes, one character each. */
  readonly magic: string;
  /** The start of the text. */
  readonly head: string;
  private opened: Archive | undefined;

  constructor(readonly request: ExtractionRequest) {
    const { body, contentType = '' } = request;
    this.bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
    this.type = /^[^;,\s]*/.exec(contentType.trim())?.[0].toLowerCase() ?? '';
    this.magic = magicOf(body);
    this.head = this.decode(this.bytes.subarray(0, HEAD_BYTES), BYTE_ORDER_MARK_BYTES);
  }

  get archive(): Archive {
    this.opened ??= new Archive(this.bytes);
    return this.opened;
  }

  /** The attachment's name, else the end of the URL's path. */
  get fileName(): string {
    const { contentDisposition = '', url } = this.request;
    const name =
      /filename\*\s*=\s*"?[\w-]*'[\w-]*'([^;"]+)/i.exec(contentDisposition)?.[1] ??
      /filename\s*=\s*(?:"([^"]*)"|([^;]*))/i.exec(contentDisposition)?.slice(1).join('') ??
      new URL(url).pathname;
    return percentDecode(name).split(/[/\\]/).at(-1)?.trim() ?? '';
  }

  get extension(): string {
    return /\.(\w+)$/.exec(this.fileName)?.[1]?.toLowerCase() ?? '';
  }

  holds(part: string): boolean {
    return isZip(this.magic) && this.archive.has(part);
  }

  /** Markup may name its own encoding within its first `declaredWithin` bytes. */
  text(declaredWithin = BYTE_ORDER_MARK_BYTES): string {
    return this.decode(this.bytes, declaredWithin);
  }

  private decode(bytes: Buffer, declaredWithin: number): string {
    const transportLayerEncodingLabel = /charset\s*=\s*["']?([\w:.-]+)/i.exec(this.request.contentType ?? '')?.[1];
    // The header outranks the markup, which then need not be searched.
    const maxBytes = transportLayerEncodingLabel?.toLowerCase() === 'utf-8' ? BYTE_ORDER_MARK_BYTES : declaredWithin;
    return decodeBuffer(bytes, { transportLayerEncodingLabel, defaultEncoding: 'utf-8', maxBytes });
  }
}
