import { expect, test } from 'vitest';
import { drawn, drawnJapanese, pdf } from '../../../../bench/documents/writers.mjs';
import { converted, markdownOf, refusalOf } from '../../../../test/support/conversion.js';

const bodyOf = async (drawing) => (await markdownOf(pdf([drawing.join('')]))).replace('## Page 1\n\n', '');

test('marks each page, also one without text, and takes large type for a heading', async () => {
  const first = drawn('Overview', 50, 50, 18) + drawn('The body of the report.', 50, 80);
  const { markdown, headings } = await converted(pdf([first, '']));
  expect(markdown).toBe(
    '## Page 1\n\n### Overview\n\nThe body of the report.\n\n## Page 2\n\n(This page has no text layer.)',
  );
  expect(headings.at(-1)).toEqual({
    level: 2,
    text: 'Page 2',
    offset: markdown.indexOf('## Page 2'),
    anchors: ['page=2'],
  });
});

test.each(['column by column', 'line by line'])('reads two columns in order when they are drawn %s', async (order) => {
  const column = (side) => Array.from({ length: 12 }, (_, n) => `words of the ${side} column run on in line ${n + 10}`);
  const [left, right] = [column('left'), column('right')];
  const lefts = left.map((line, n) => drawn(line, 50, 100 + 12 * n));
  const rights = right.map((line, n) => drawn(line, 320, 100 + 12 * n));
  const drawing = order === 'line by line' ? lefts.flatMap((line, n) => [line, rights[n]]) : [...lefts, ...rights];
  expect(await bodyOf(drawing)).toBe([...left, ...right].join(' '));
});

test.each(['rows', 'columns', 'reverse'])('keeps the rows of a table that is drawn in %s', async (order) => {
  const rows = [
    ['Item', 'Site', 'Count'],
    ['Desk', 'Oslo', '4'],
    ['Lamp', 'Rome', '12'],
    ['Sofa', 'Bern', '7'],
  ];
  const cells = rows.flatMap((row, y) => row.map((text, x) => ({ x, ink: drawn(text, 50 + 100 * x, 100 + 14 * y) })));
  if (order === 'columns') cells.sort((a, b) => a.x - b.x);
  if (order === 'reverse') cells.reverse();
  expect(await bodyOf(cells.map(({ ink }) => ink))).toBe(
    '| Item | Site | Count |\n| --- | --- | --- |\n| Desk | Oslo | 4 |\n| Lamp | Rome | 12 |\n| Sofa | Bern | 7 |',
  );
});

test('keeps a wrapped cell in its row, and mends a word broken at the line end', async () => {
  const header = [drawn('Kind', 50, 100), drawn('Rule', 200, 100)];
  const row = [
    drawn('Long', 50, 120),
    drawn('flights', 50, 132),
    drawn('Needs ap-', 200, 120),
    drawn('proval', 200, 132),
  ];
  expect(await bodyOf([...header, ...row])).toBe('| Kind | Rule |\n| --- | --- |\n| Long flights | Needs approval |');
});

test('reads Japanese in a font that is not embedded', async () => {
  expect(await bodyOf([drawnJapanese('経費の精算について')])).toBe('経費の精算について');
});

test('lists the targets of its links', async () => {
  const file = pdf([drawn('See the rates.', 50, 50)], { link: 'https://example.com/rates' });
  expect(await markdownOf(file, '', { view: 'links' })).toBe('- [Page 1](https://example.com/rates)');
});

test('stops at the page limit and says so first', async () => {
  const { markdown, headings } = await converted(pdf(Array(1001).fill(drawn('Text', 50, 50))));
  expect(markdown).toMatch(/^\(Only the first 1000 of 1001 pages were read\.\)/);
  expect(headings).toHaveLength(1000);
});

test('names the cause for a scan, a password and damage', async () => {
  expect(await refusalOf(pdf(['']))).toMatch(/^no_content: .*no text layer/);
  expect(await refusalOf(pdf([''], { locked: true }))).toMatch(/^unsupported_content: .*password-protected/);
  expect(await refusalOf(pdf(['']).subarray(0, 40))).toMatch(/^unsupported_content: .*PDF.*damaged/);
});
