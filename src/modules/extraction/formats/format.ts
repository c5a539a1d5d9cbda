import type { Extraction } from '../extraction.types.js';
import type { Source } from './source.js';

/** What a document gives. A web page also judges itself, and so gives a whole `Extraction`. */
export type Converted = Pick<Extraction, 'markdown'> & Partial<Extraction>;

export interface Format {
  /** As errors name it, such as `a PDF file`. */
  name: string;
  /** Proof from the bytes, which beats whatever the server says. Binary formats have only this. */
  signature?(source: Source): boolean;
  /** The media types that announce it. */
  types?: RegExp;
  /** The file name extensions that suggest it. */
  extensions?: RegExp;
  /** A guess from the text, for when neither type nor name tells. */
  resembles?(source: Source): boolean;
  /** It applies `selector` and `view` itself. */
  hasViews?: boolean;
  /** Imports any library that it needs only now. */
  convert(source: Source): Converted | Promise<Converted>;
}
