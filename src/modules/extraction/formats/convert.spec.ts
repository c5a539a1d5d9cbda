import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  compoundFile,
  docx,
  drawn,
  pdf,
  sheetRow,
  wordParagraph,
  xlsx,
  zip,
} from '../../../../bench/documents/writers.mjs';
import { converted, markdownOf, refusalOf } from '../../../../test/support/conversion.js';

const PAGE = '<!DOCTYPE html><title>T</title><p>Some <b>bold</b> words</p>';
const REPORT = pdf([drawn('Report', 50, 50)]);
const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['a PDF called a page', REPORT, 'text/html', 'a.html', '## Page 1\n\nReport'],
  ['a PDF after stray output', Buffer.concat([Buffer.from('\r\n '), REPORT]), '', 'a', '## Page 1\n\nReport'],
  ['a page called a PDF', PAGE, 'application/pdf', 'a.pdf', 'Some **bold** words'],
  ['a page in place of a CSV download', PAGE, 'application/octet-stream', 'a.csv', 'Some **bold** words'],
  ['a page with no type', PAGE, '', 'a', 'Some **bold** words'],
  ['the raw source of a page', PAGE, 'text/plain', 'a.html', PAGE],
  ['XHTML called XML', `<?xml version="1.0"?>${PAGE}`, 'application/xml', 'a', 'Some **bold** words'],
  ['Markdown that starts with a tag', '<p>Logo</p>\n\n# Guide', '', 'a.md', '<p>Logo</p>\n\n# Guide'],
  ['CSV called Excel', 'a,b', 'application/vnd.ms-excel', 'a', '| a | b |\n| --- | --- |'],
  ['JSON called a page', '{"a":"<b>"}', 'text/html', 'a', '```json\n{"a":"<b>"}\n```'],
  ['text of an unknown type', 'key: value', 'application/yaml', 'a', 'key: value'],
])('recognises %s', async (_what, body, type, name, markdown) => {
  expect(await markdownOf(body, type, { name, view: 'full' })).toBe(markdown);
});

test('a page with no heading starts with its title', async () => {
  expect(await markdownOf('<title>Canteen</title><p>Soup is served at noon.', 'text/html')).toBe(
    '# Canteen\n\nSoup is served at noon.',
  );
});

test('an attachment’s name gives the format and the title', async () => {
  const contentDisposition = `attachment; filename="x.bin"; filename*=UTF-8''B%C3%BCro.CSV`;
  expect(await converted('a;b', '', { contentDisposition })).toMatchObject({
    title: 'Büro.CSV',
    markdown: '| a | b |\n| --- | --- |',
  });
});

test.each([
  ['the header', latin1('<p>\x80 \x96 \xe4'), 'text/html; charset="ISO-8859-1"', '€ – ä'],
  [
    'a late meta element',
    latin1(`<!--${' '.repeat(3000)}--><meta charset=gb2312><p>\xd6\xd0\xce\xc4`),
    'text/html',
    '中文',
  ],
  ['a byte order mark', Buffer.from('\ufeff<html><p>日本語', 'utf16le'), 'text/html; charset=utf-8', '日本語'],
  ['nothing', '<p>Grüße', 'text/html', 'Grüße'],
])('decodes a page whose encoding is named by %s', async (_where, body, type, text) => {
  expect(await markdownOf(body, type, { view: 'full' })).toBe(text);
});

test.each([
  ['text/csv', 'Name;Ort\nM\xfcller;K\xf6ln'],
  ['text/csv', `name,note\n\x93\x63\x92\x86,${'a long note '.repeat(9)}`],
  ['text/html', '<h1>News</h1><p>Gr\xfc\xdfe aus K\xf6ln an alle im Haus'],
])('says why characters are lost from %s in an undeclared encoding', async (type, text) => {
  const { markdown, headings } = await converted(latin1(text), type);
  expect(markdown.split('\n')[0]).toMatch(/does not name the encoding/);
  for (const { offset } of headings) expect(markdown[offset]).toBe('#');
});

test('a replacement character that the author wrote needs no excuse', async () => {
  expect(await markdownOf('It shows \ufffd here', 'text/plain')).toBe('It shows \ufffd here');
});

test.each([
  [compoundFile('EncryptedPackage'), /password-protected/],
  [compoundFile('WordDocument'), /old binary Office format \(Word/],
  [compoundFile('Workbook'), /old binary Office format \(Excel/],
  ['{\\rtf1\\ansi Hello}', /RTF/],
  [zip({ 'a.txt': 'a' }), /ZIP archive/],
  [docx(wordParagraph('a')).subarray(0, 100), /damaged/],
  [latin1('\xd6\xd0\xce\xc4'.repeat(20)), /encoding/],
])('refuses what it cannot read, and names the cause (%#)', async (body, cause) => {
  const refusal = await refusalOf(body, 'text/plain');
  expect(refusal).toMatch(/^unsupported_content/);
  expect(refusal).toMatch(cause);
});

test('random bytes never come back as text, whatever they are called', async () => {
  const types = fc.constantFrom('', 'text/html', 'text/plain', 'text/csv', 'application/json', 'application/pdf');
  const property = fc.asyncProperty(
    fc.noBias(fc.uint8Array({ minLength: 300, maxLength: 900 })),
    types,
    async (bytes, type) => {
      expect(await refusalOf(bytes, type)).toMatch(/^unsupported_content/);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('a document with a byte changed is read or refused, and never fails unexplained', async () => {
  const files = fc.constantFrom(REPORT, docx(wordParagraph('Text')), xlsx({ A: sheetRow('a', 'b') }));
  const property = fc.asyncProperty(files, fc.nat(), fc.nat(255), async (file, at, byte) => {
    const changed = Buffer.from(file);
    changed[at % file.length] = byte;
    expect(await refusalOf(changed)).toMatch(/^(not refused|unsupported_content|no_content|too_large)/);
  });
  await fc.assert(property, { seed: 1 });
});

test('limits nesting, entries and unpacked size', async () => {
  expect(await refusalOf(docx('<w:sdt>'.repeat(300)))).toMatch(/^too_large: .*256 levels/);
  const entries = Object.fromEntries(Array.from({ length: 10_001 }, (_, n) => [`f${n}`, '']));
  expect(await refusalOf(zip(entries))).toMatch(/^too_large: .*10000 entries/);
  const swollen = docx(' '.repeat(100 * 2 ** 20));
  expect(await refusalOf(swollen)).toMatch(/^too_large: .*100 MiB/);
});

test('a small image is passed on, and a large one refused', async () => {
  const png = latin1('\x89PNG\r\n\x1a\n');
  expect((await converted(png)).image).toEqual({ mimeType: 'image/png', data: new Uint8Array(png) });
  expect(await refusalOf(Buffer.concat([png, Buffer.alloc(2 ** 21)]))).toMatch(/^too_large: The image/);
});

test('a document lists its links, and has nothing for a selector to match', async () => {
  const text = 'See [rates](../rates), ![logo](a.png) and https://example.com/a_(b).';
  expect(await markdownOf(text, 'text/markdown', { view: 'links' })).toBe(
    '- [rates](https://files.example/rates)\n- <https://example.com/a_(b)>',
  );
  expect(await refusalOf(REPORT, '', { view: 'links' })).toMatch(/^no_content: .*no links/);
  expect(await refusalOf(REPORT, '', { selector: 'p' })).toMatch(/^invalid_input: .*a PDF file. Use section/);
});
