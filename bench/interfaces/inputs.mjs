import { docx, drawn, pdf, pptx, shape, sheetRow, wordParagraph, xlsx } from '../documents/writers.mjs';
import { codeOf, layout, prose } from '../pages.mjs';

/** In sentences of about 100 characters. */
export const SIZES = { small: 30, large: 9000 };
export const CODE = codeOf(1);

const each = (lines, write) => lines.map(write).join('');
const inGroups = (lines, size) =>
  Array.from({ length: Math.ceil(lines.length / size) }, (_, n) => lines.slice(n * size, (n + 1) * size));
const section = (lines, n) => `<h2>Step ${n}</h2>${each(inGroups(lines, 3), (group) => `<p>${group.join(' ')}</p>`)}`;

/** By file extension: the content type, and how to write some sentences in that format. */
export const FORMATS = {
  html: ['text/html', (lines) => layout(each(inGroups(lines, 15), section))],
  pdf: ['', (lines) => pdf(inGroups(lines, 50).map((page) => each(page, (line, n) => drawn(line, 30, 40 + 14 * n))))],
  docx: ['', (lines) => docx(each(lines, (line) => wordParagraph(line)))],
  xlsx: ['', (lines) => xlsx({ Log: each(lines, (line, n) => sheetRow(n, line.slice(0, 20), line.slice(20))) })],
  pptx: ['', (lines) => pptx(inGroups(lines, 100).map((slide) => ({ shapes: shape('body', ...slide) })))],
  csv: ['text/csv', (lines) => each(lines, (line, n) => `${n},"${line}"\n`)],
  json: ['application/json', (lines) => JSON.stringify(lines.map((text, id) => ({ id, text })))],
  xml: ['application/xml', (lines) => `<log>${each(lines, (line) => `<entry>${line}</entry>`)}</log>`],
  md: ['text/markdown', (lines) => each(inGroups(lines, 15), (group, n) => `## Step ${n}\n\n${group.join(' ')}\n\n`)],
  txt: ['text/plain', (lines) => lines.join('\n')],
};

/** The reply for a path such as `/large.pdf`. Its first sentence holds the code. */
export function replyFor(path) {
  const [size, extension] = path.slice(1).split('.');
  if (!(size in SIZES)) return { status: 404, type: 'text/plain', body: 'Not found' };
  const lines = Array.from({ length: SIZES[size] }, (_, n) => `Entry ${n} says ${prose(n, 13)}.`);
  const [type, write] = FORMATS[extension];
  const body = Buffer.from(write(lines.with(0, `This unit has the calibration code ${CODE}.`)));
  return { status: 200, type: type || 'application/octet-stream', body };
}
