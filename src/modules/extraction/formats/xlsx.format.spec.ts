import { expect, test } from 'vitest';
import { sheetRow, xlsx } from '../../../../bench/documents/writers.mjs';
import { converted, markdownOf } from '../../../../test/support/conversion.js';

test('gives each sheet a heading, keeps titles above the table, and drops empty rows and columns', async () => {
  const far = '<row r="900000"><c r="A900000" t="s"><v>0</v></c><c r="XFD900000" t="b"><v>1</v></c></row>';
  const costs = sheetRow('Costs in 2024') + sheetRow() + sheetRow('Item', '', 'Sum') + sheetRow('Desk', '', '4');
  const { markdown, headings } = await converted(xlsx({ Costs: costs, Blank: '', Far: far }, { strings: ['Paid'] }));
  expect(markdown).toBe(
    '## Costs\n\nCosts in 2024\n\n| Item | Sum |\n| --- | --- |\n| Desk | 4 |\n\n## Far\n\n| Paid | TRUE |\n| --- | --- |',
  );
  expect(headings.map(({ text }) => text)).toEqual(['Costs', 'Far']);
});

test.each([
  ['45352', 'dd/mm/yyyy', '2024-03-01'],
  ['45352.75', '[$-409]m/d/yy h:mm', '2024-03-01 18:00:00'],
  ['43890', 'yyyy', '2024-03-01', '<workbookPr date1904="1"/>'],
  ['0.5', 'hh:mm', '12:00:00'],
  ['1.5', '[h]:mm', '36:00:00'],
  ['0.07', '0%', '7%'],
  ['501', '00000', '00501'],
  ['0.30000000000000004', '[Red]0.0 "days"', '0.3'],
])('shows %s with the format %s as %s', async (stored, format, shown, properties = '') => {
  const book = xlsx({ A: `<row><c s="1"><v>${stored}</v></c></row>` }, { formats: [format], properties });
  expect(await markdownOf(book)).toContain(`| ${shown} |`);
});

test('reads a truth value in each spelling', async () => {
  const cells = ['1', 'true', '0', 'false'].map((value) => `<c t="b"><v>${value}</v></c>`).join('');
  expect(await markdownOf(xlsx({ A: `<row>${cells}</row>` }))).toContain('| TRUE | TRUE | FALSE | FALSE |');
});

test('gives the stored result of a formula, or else the formula itself', async () => {
  const book = xlsx({ A: '<row><c><f>1+1</f><v>2</v></c><c><f>SUM(A1)</f></c></row>' });
  expect(await markdownOf(book)).toContain('| 2 | =SUM(A1) |');
});
