import type { Heading } from '../extraction.types.js';
import type { Format } from './format.js';
import { readText } from './parts/read-text.js';

const FRONT_MATTER = /^---\n[\w-]+:[\s\S]{0,8000}?\n---(?:\n|$)/;
const MAX_HEADING_CHARS = 500;

export const markdown: Format = {
  name: 'a Markdown file',
  types: /^text\/(?:x-)?markdown$/,
  extensions: /^(?:mdx?|markdown)$/,
  resembles: (source) =>
    /^llms(?:-full)?\.txt$/.test(source.fileName) || (!source.extension && /^# \S/.test(source.head)),
  convert(source) {
    const text = readText(source);
    const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? '';
    const headings = findHeadings(text, frontMatter.length);
    const title = /^title: *["']?(.*?)["']?$/m.exec(frontMatter)?.[1] ?? headings[0]?.text;
    return { markdown: text, headings, title };
  },
};

function findHeadings(text: string, start: number): Heading[] {
  const headings: Heading[] = [];
  let offset = start;
  let fence = '';
  let paragraph: string[] = [];
  for (const line of text.slice(start).split('\n')) {
    const [, marks = '', info = ''] = /^\s*(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    const [, hashes, title = ''] = /^ {0,3}(#{1,6})[ \t](.*)/.exec(line) ?? [];
    const above = paragraph.length === 1 ? paragraph[0] : undefined;
    const isUnderline = /^(?:=+|-{2,}) *$/.test(line);
    if (fence) {
      if (marks.startsWith(fence) && !info.trim()) fence = '';
    } else if (marks && !info.includes('`')) fence = marks;
    else if (hashes) headings.push(heading(hashes.length, title, offset));
    else if (isUnderline && above && !/^(?:[-*+] |[>|<\s])/.test(above)) {
      headings.push(heading(line.startsWith('=') ? 1 : 2, above, offset - above.length - 1));
    }
    if (fence || marks || hashes || isUnderline || !line.trim()) paragraph = [];
    else paragraph.push(line);
    offset += line.length + 1;
  }
  return headings;
}

function heading(level: number, source: string, offset: number): Heading {
  const line = source.slice(0, MAX_HEADING_CHARS).trim();
  const id = /\{#([\w-]+)\}$/.exec(line)?.[1];
  const text = line
    .replace(/ #+$|\{#[\w-]+\}$/, '')
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/[*`]/g, '')
    .trim();
  // The anchor that GitHub and GitLab give it.
  const slug = text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
  return { level, text, offset, anchors: id ? [id, slug] : [slug] };
}
