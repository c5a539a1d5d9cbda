import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';

/** The tokenizer's own fields. It is given each page in one piece, so its positions are those of the buffer. */
interface Cursor {
  buffer: string;
  index: number;
}

/** Takes the place of the loop with which the tokenizer crosses text and attribute values, at a tenth of the cost. */
function fastForwardTo(this: Cursor, code: number): boolean {
  const found = this.buffer.indexOf(String.fromCharCode(code), this.index + 1);
  this.index = found < 0 ? this.buffer.length - 1 : found;
  return found >= 0;
}

/** A tokenizer that leaves entities as they are. It must be `reset` before each `write`. */
export const quickTokenizer = (callbacks: TokenizerCallbacks): Tokenizer =>
  Object.assign(new Tokenizer({ decodeEntities: false }, callbacks), { fastForwardTo } as object);
