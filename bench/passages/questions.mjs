import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

const { CORPUS_DIR } = process.env;
if (!CORPUS_DIR) throw new Error('Set CORPUS_DIR to the folder that holds pages/html/<id>.html.gz.');

export const questions = readFileSync(new URL('questions.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

export const bodyOf = (page) => gunzipSync(readFileSync(join(CORPUS_DIR, 'pages', 'html', `${page}.html.gz`)));

const plain = (text) =>
  text
    .replace(/\]\([^\s)]*\)/g, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** Link targets, punctuation, spacing and case do not count. */
export const holds = (markdown, answer) => plain(markdown).includes(plain(answer));
