import type { Extraction } from '../extraction/extraction.types.js';
import type { LoadedPage, LoadOptions } from './page.loader.js';

export const FORMATS = ['markdown', 'full', 'outline', 'links', 'screenshot'] as const;

export interface ReadRequest {
  url: string;
  format?: (typeof FORMATS)[number];
  query?: string;
  section?: string;
  selector?: string;
  start?: number;
  maxChars?: number;
  snapshot?: string;
  render?: LoadOptions['render'];
  fresh?: boolean;
}

export interface PageFacts {
  url: string;
  finalUrl: string;
  title: string;
  contentType: string;
  totalChars: number;
  nextStart: number | null;
  snapshot: string;
  via: LoadedPage['via'];
  cached: boolean;
  fetchedAt: string;
  author?: string;
  date?: string;
  language?: string;
}

/** The text that was asked for. `text` and `outline` come from the page, and are untrusted. */
export interface Excerpt {
  text: string;
  /** Where `text` begins in the whole, which is the page, the section or the outline. */
  start: number;
  nextStart: number | null;
  totalChars: number;
  /** Set with a query: how many passages `text` holds. */
  passages?: number;
  /** Comes with the first part of a long text, and when no passage matches. */
  outline?: string;
  /** Set with a section: how many others have the same name. */
  namesakes?: number;
}

export interface Reading extends Omit<Excerpt, 'nextStart' | 'totalChars'>, Pick<Extraction, 'image'> {
  page: PageFacts;
}
