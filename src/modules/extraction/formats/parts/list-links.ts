import { escapeDestination } from '../../markdown/escape.js';
import { webUrl } from './web-url.js';

const LINK =
  /(!?)\[((?:[^[\]\\\n]|\\.){0,500})\]\(((?:[^\s()]|\([^\s()]*\)){1,2000})(?: "[^"\n]*")?\)|https?:\/\/(?:[^\s<>"'`|()[\]，。]|\([^\s()]*\))+/g;

/** The web links in a document's Markdown, written out or labelled, once each. */
export function listLinks(markdown: string, base: string): string {
  const links = new Map<string, string>();
  for (const [whole, isImage, label, target] of markdown.matchAll(LINK)) {
    const address = target ?? whole.replace(/\\(?=\W|_)|[.,;:!?*\\]{1,8}$/g, '').replaceAll('&amp;', '&');
    const url = isImage || address.startsWith('#') ? undefined : webUrl(address, base);
    if (url && !links.get(url)) links.set(url, label ?? '');
  }
  return [...links]
    .map(([url, label]) => (label ? `- [${label}](${escapeDestination(url)})` : `- <${url}>`))
    .join('\n');
}
