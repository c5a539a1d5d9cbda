import { abridge } from '../../../common/one-line.js';
import type { Reading } from '../../reader/reading.types.js';
import { marked } from '../../reader/text/markers.js';

/** A site chooses where it redirects to, and must not be able to fill the result that way. */
const MAX_URL_CHARS = 600;

export const urlLine = (url: string): string => `URL: ${abridge(url, MAX_URL_CHARS)}`;

function extent({ text, start, passages, page }: Reading): string | undefined {
  const { totalChars, nextStart, snapshot } = page;
  if (passages === 0) return `No passage of the ${totalChars} characters matches. Try other words, or no query.`;
  if (passages) {
    return `The best passages of ${totalChars} characters, best first. To read on from one, call read_webpage with its start and no query or section.`;
  }
  if (start === 0 && nextStart === null) return undefined;
  const rest =
    nextStart === null
      ? 'This is the last part.'
      : `For the next part, call read_webpage again with start=${nextStart} and snapshot="${snapshot}".`;
  return `Characters ${start} to ${start + text.length} of ${totalChars}. ${rest}`;
}

/** The gateway's own lines, then the page's text between markers. An outline has its own, so that parts join exactly. */
export function pageText(reading: Reading, ...notes: string[]): string {
  const { text, outline, namesakes, page } = reading;
  const choice = namesakes && `One of ${namesakes + 1} sections so named. For another, give "Parent > Name".`;
  const lines = [urlLine(page.finalUrl), ...notes, choice, extent(reading), marked(text)];
  if (outline) lines.push('Outline. To go to a heading, give it as section, or give its start.', marked(outline));
  return lines.filter(Boolean).join('\n');
}
