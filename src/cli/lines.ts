import { ByteSplitter } from '../common/byte-splitter.js';

const LINE_FEED = 0x0a;

/** Yields `undefined` for a line over `maxBytes`. */
export async function* linesOf(input: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<string | undefined> {
  const decoder = new TextDecoder();
  const splitter = new ByteSplitter(LINE_FEED, maxBytes);
  for await (const chunk of input) for (const line of splitter.push(chunk)) yield line && decoder.decode(line);
  for (const line of splitter.end()) yield line && decoder.decode(line);
}
