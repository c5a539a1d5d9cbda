/** Cuts a stream of bytes into the records that a delimiter ends. Node's `readline` has no limit, and only lines. */
export class ByteSplitter {
  private parts: Buffer[] = [];
  private size = 0;

  constructor(
    private readonly delimiter: number,
    private readonly maxBytes = Number.POSITIVE_INFINITY,
  ) {}

  /** The records that `chunk` completes. One over `maxBytes` is `undefined`, and none of it has been kept. */
  *push(chunk: Buffer): Generator<Buffer | undefined> {
    let start = 0;
    for (let end = chunk.indexOf(this.delimiter); end >= 0; end = chunk.indexOf(this.delimiter, start)) {
      this.add(chunk.subarray(start, end));
      start = end + 1;
      yield this.take();
    }
    this.add(chunk.subarray(start));
  }

  /** A last record that lacks its delimiter. */
  *end(): Generator<Buffer | undefined> {
    if (this.size > 0) yield this.take();
  }

  private add(part: Buffer): void {
    this.size += part.length;
    if (this.size > this.maxBytes) this.parts = [];
    else this.parts.push(part);
  }

  private take(): Buffer | undefined {
    const record = this.size > this.maxBytes ? undefined : Buffer.concat(this.parts);
    [this.parts, this.size] = [[], 0];
    return record;
  }
}
