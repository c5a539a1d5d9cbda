import { expect, test } from 'vitest';
import { docx, wordParagraph } from '../../../../bench/documents/writers.mjs';
import { converted, markdownOf } from '../../../../test/support/conversion.js';

const level = (depth, style, text) =>
  `<w:lvl w:ilvl="${depth}"><w:numFmt w:val="${style}"/><w:lvlText w:val="${text}"/></w:lvl>`;
const list = (id, levels) =>
  `<w:abstractNum w:abstractNumId="${id}">${levels}</w:abstractNum><w:num w:numId="${id}"><w:abstractNumId w:val="${id}"/></w:num>`;
const inList = (id, depth) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr>`;

test('knows a heading by its translated style, and numbers headings and lists as Word does', async () => {
  const styles = `<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/><w:pPr>${inList(1, 0)}</w:pPr></w:style>`;
  const numbering =
    list(1, level(0, 'upperRoman', '%1')) +
    list(2, level(0, 'decimal', '%1.') + level(1, 'lowerLetter', '(%2)') + level(2, 'bullet', 'o'));
  const heading = (text) => wordParagraph(text, '<w:pStyle w:val="berschrift1"/>');
  const items = [0, 1, 2, 1, 0, 1].map((depth) => wordParagraph('Step', inList(2, depth))).join('');
  const { markdown, headings } = await converted(
    docx(heading('Scope') + items + heading('End'), { styles, numbering }),
  );
  expect(markdown).toBe(
    '# I Scope\n\n1. Step\n   - (a) Step\n     - Step\n   - (b) Step\n2. Step\n   - (a) Step\n\n# II End',
  );
  expect(headings.map(({ text }) => text)).toEqual(['I Scope', 'II End']);
});

test('keeps emphasis, links, insertions and footnotes, and drops deleted and hidden text', async () => {
  const body = `<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Pay </w:t></w:r><w:del><w:r><w:t>never</w:t></w:r></w:del>
    <w:ins><w:hyperlink r:id="link"><w:r><w:t>the rate</w:t></w:r></w:hyperlink></w:ins>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:footnoteReference w:id="1"/></w:r></w:p>`;
  const footnotes = `<w:footnote w:id="1">${wordParagraph('Before tax.')}</w:footnote>`;
  expect(await markdownOf(docx(body, { footnotes }))).toBe(
    '**Pay** [the rate](https://example.com/rates)[^1]\n\n[^1]: Before tax.',
  );
});

test('a link in a footnote’s text box is not taken for the body’s link with the same id', async () => {
  const box =
    '<w:txbxContent><w:p><w:hyperlink r:id="link"><w:r><w:t>Boxed</w:t></w:r></w:hyperlink></w:p></w:txbxContent>';
  const footnotes = `<w:footnote w:id="1"><w:p>${box}</w:p></w:footnote>`;
  expect(await markdownOf(docx(wordParagraph('Pay'), { footnotes }))).toBe('Pay\n\n[^1]: Boxed');
});

test('repeats a merged cell in each of its rows', async () => {
  const cell = (text, merge = '') => `<w:tc><w:tcPr>${merge}</w:tcPr>${wordParagraph(text)}</w:tc>`;
  const rows = [cell('Meals', '<w:vMerge w:val="restart"/>') + cell('a|b'), cell('', '<w:vMerge/>') + cell('40')];
  const table = `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`;
  expect(await markdownOf(docx(table))).toBe('| Meals | a\\|b |\n| --- | --- |\n| Meals | 40 |');
});
