// Makes a checkout runnable with nothing but Node: installs and builds, each only when out of date.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(...args) {
  // Progress goes to stderr, so that stdout carries only what the command itself prints.
  const { status } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// On Node 20 npm warns at length about the Nest command's code generators, which the build does not use.
const isInstalled = changedAt('package-lock.json') <= changedAt('node_modules/.package-lock.json');
if (!isInstalled) npm('ci', '--include=dev', '--loglevel=error');

const sources = readdirSync('src', { recursive: true })
  .filter((name) => name.endsWith('.ts') && !name.endsWith('.spec.ts'))
  .map((name) => join('src', name));
if (Math.max(...['tsconfig.json', ...sources].map(changedAt)) > changedAt('dist/main.js')) npm('run', 'build');
