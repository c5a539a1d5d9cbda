// Fits what each sign of an answer counts for to the tuning questions, and rewrites the weights.
// CORPUS_DIR=… node bench/passages/fit.mjs
import { writeFileSync } from 'node:fs';
import { convert } from '../../dist/modules/extraction/formats/convert.js';
import { wholeOf } from '../../dist/modules/reader/excerpt.js';
import { chunksOf, MAX_CHUNK_CHARS } from '../../dist/modules/reader/passages/chunks.js';
import { signReader } from '../../dist/modules/reader/passages/signs.js';
import { Survey } from '../../dist/modules/reader/passages/survey.js';
import { WordVectors } from '../../dist/modules/reader/passages/word-vectors.js';
import { Blocks } from '../../dist/modules/reader/text/blocks.js';
import { bodyOf, holds, questions } from './questions.mjs';

const STEPS = 400;
const RATE = 3;
const DECAY = 0.001;

/** The signs of each chunk of a question's page, and whether it holds the answer. */
async function rowsOf({ page, question, answer }) {
  const request = { body: bodyOf(page), contentType: 'text/html; charset=utf-8', url: 'https://page.example/' };
  const document = await convert({ ...request, view: 'main' });
  const { markdown } = document;
  const survey = new Survey(markdown, question, await WordVectors.load());
  for (const chunk of chunksOf(markdown, new Blocks(markdown), wholeOf(document), MAX_CHUNK_CHARS)) survey.add(chunk);
  const findingsAt = signReader(survey);
  return survey.sightings.map(({ chunk }, index) => ({
    signs: findingsAt(index).signs,
    answers: holds(markdown.slice(chunk.start, chunk.end), answer),
  }));
}

const examples = [];
for (const question of questions.filter(({ set }) => set === 'tuning')) {
  const rows = await rowsOf(question);
  if (rows.some(({ answers }) => answers)) examples.push(rows);
}
const names = Object.keys(examples[0][0].signs);
for (const row of examples.flat()) row.values = Object.values(row.signs);

// Gradient ascent on the log of the share that the answering chunks have of their page's odds.
const weights = names.map(() => 0);
for (let step = 0; step < STEPS; step++) {
  const slopes = weights.map((weight) => -DECAY * weight);
  for (const rows of examples) {
    const odds = rows.map(({ values }) => Math.exp(values.reduce((sum, value, at) => sum + value * weights[at], 0)));
    const all = odds.reduce((sum, each) => sum + each);
    const right = odds.reduce((sum, each, at) => sum + (rows[at].answers ? each : 0), 0);
    rows.forEach(({ values, answers }, row) => {
      const error = (odds[row] * (answers / right - 1 / all)) / examples.length;
      for (let at = 0; at < values.length; at++) slopes[at] += error * values[at];
    });
  }
  for (const [at, slope] of slopes.entries()) weights[at] += RATE * slope;
}

const fitted = Object.fromEntries(names.map((name, at) => [name, Number(weights[at].toFixed(1))]));
const file = new URL('../../src/modules/reader/passages/weights.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(fitted, null, 2)}\n`);
console.log(`Fitted to ${examples.length} questions:`, fitted);
