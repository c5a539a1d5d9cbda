import { escapeHtml } from '../../../common/escape-html.js';

/** A way to get a portal's page from its API, where the page itself is an application that needs a browser. */
export interface ApiPage {
  /** Tried in turn. */
  urls: string[];
  /** The page as HTML, or nothing when the reply is not one. */
  toHtml(json: unknown): string | undefined;
}

export function htmlPage(
  { title, author, date }: { title: string; author: string; date: string },
  body: string,
): string {
  const meta = (name: string, content: string) => content && `<meta name="${name}" content="${escapeHtml(content)}">`;
  const head = `<title>${escapeHtml(title)}</title>${meta('author', author)}${meta('date', date)}`;
  return `<!doctype html><html><head>${head}</head><body><h1>${escapeHtml(title)}</h1>${body}</body></html>`;
}

/** The part of a link's path below the portal's base, if the link is the portal's. */
export function pathBelow(base: string, { origin, pathname }: URL): string | undefined {
  const address = origin + pathname;
  return address.startsWith(`${base}/`) ? address.slice(base.length) : undefined;
}
