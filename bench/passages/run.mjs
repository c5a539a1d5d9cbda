// How often `read_webpage` with a `query` returns the answer, and in how much text.
// CORPUS_DIR=… node bench/passages/run.mjs [--misses SET]
import { parseArgs } from 'node:util';
import { startReader, WHOLE } from '../reader.mjs';
import { bodyOf, holds, questions } from './questions.mjs';

const { misses } = parseArgs({ options: { misses: { type: 'string' } } }).values;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

const reader = await startReader();
const results = [];
for (const { page, set, question, answer } of questions) {
  const served = { body: bodyOf(page), path: `/${page}` };
  const whole = await reader.read(served, WHOLE);
  const passages = await reader.read(served, { query: question });
  const found = holds(passages, answer);
  const onPage = holds(whole, answer);
  results.push({ set, found, onPage, share: passages.length / whole.length });
  if (!found && set === misses) console.log(`${page} ${question} → ${answer}${onPage ? '' : ' (not extracted)'}`);
}
await reader.stop();

console.table(
  [...new Set(questions.map(({ set }) => set)), 'all'].map((set) => {
    const rows = results.filter((result) => set === 'all' || result.set === set);
    const found = rows.filter((row) => row.found).length;
    return {
      set,
      questions: rows.length,
      extracted: rows.filter((row) => row.onPage).length,
      answered: `${found} (${percent(found / rows.length)})`,
      'mean length': percent(rows.reduce((sum, { share }) => sum + share, 0) / rows.length),
      longest: percent(Math.max(...rows.map(({ share }) => share))),
    };
  }),
);
