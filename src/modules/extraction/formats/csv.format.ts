import { BlockWriter } from '../markdown/block-writer.js';
import type { Format } from './format.js';
import { writeGrid } from './parts/grid.js';
import { readText } from './parts/read-text.js';

/** A tie goes to the earlier one: commas are the likeliest to occur inside values, as in `1,5`. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_CHARS = 65_536;
/** Excel's way to name the delimiter. */
const DECLARATION = /^"?sep=(.)"?\n/i;

export const csv: Format = {
  name: 'a CSV file',
  types: /[/-](?:csv|(?:tab|comma)-separated-values)$|^application\/vnd\.ms-excel$/,
  extensions: /^[ct]sv$/,
  async convert(source) {
    const { default: papa } = await import('papaparse');
    const whole = readText(source);
    const text = whole.replace(DECLARATION, '');
    const parse = (input: string, delimiter: string) => papa.parse<string[]>(input, { delimiter, newline: '\n' });
    const scores = DELIMITERS.map((delimiter) => evenRows(parse(text.slice(0, SAMPLE_CHARS), delimiter).data));
    const best = Math.max(...scores);
    const guess = best > 0 ? DELIMITERS[scores.indexOf(best)] : undefined;
    const { data, errors } = parse(
      text,
      DECLARATION.exec(whole)?.[1] ?? guess ?? (source.extension === 'tsv' ? '\t' : ','),
    );
    // After a stray quotation mark the cells cannot be told apart, and the text as written is the truest answer.
    if (errors.length > 0) return { markdown: text };
    const writer = new BlockWriter();
    writeGrid(writer, data);
    return { markdown: writer.toString() };
  },
};

/** How many rows have the commonest number of cells, among those with several. */
function evenRows(rows: string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}
