// What the benchmarks share: folders, the browser, the login, and their tables.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromApt, onPath } from '../scripts/install.mjs';
import { SESSION } from './pages.mjs';

const root = mkdtempSync(join(tmpdir(), 'websearch-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

export const scratchFolder = () => mkdtempSync(join(root, 'run-'));

export const chromium = () => process.env.BROWSER_PATH ?? onPath('chromium') ?? fromApt('chromium', 'chromium');

export function saveLogin(folder) {
  const cookie = { ...SESSION, domain: '127.0.0.1', path: '/' };
  writeFileSync(join(folder, 'login.json'), JSON.stringify({ cookies: [cookie], origins: [] }));
  return join(folder, 'login.json');
}

export const figure = (value) => (Number.isFinite(value) ? value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2) : '');
export const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

/** The first `textColumns` hold text, and the others figures. */
export function printHead(columns, textColumns) {
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}.\n`);
  printRow(columns);
  printRow(columns.map((_, index) => (index < textColumns ? '---' : '--:')));
}
