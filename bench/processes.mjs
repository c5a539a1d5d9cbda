import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** Linux reports CPU time in hundredths of a second on every architecture. */
const TICK_MS = 10;

const listens = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(socket.destroy()));
    socket.on('error', () => resolve(false));
  });

export async function untilListening(port, child, lastWords = () => '') {
  while (!(await listens(port))) {
    if (child.exitCode !== null) throw new Error(`${child.spawnargs.join(' ')} exited.\n${lastWords()}`);
    await sleep(20);
  }
}

/** Starts a Node program with no environment but `env`, and waits until it listens on `port`, if one is given. */
export async function startProgram(args, { node = process.execPath, env, cwd, port }) {
  const log = join(cwd, 'stderr.log');
  const stdio = ['pipe', port ? 'ignore' : 'pipe', openSync(log, 'w')];
  const child = spawn(node, args, { cwd, stdio, env: { PATH: process.env.PATH, HOME: cwd, ...env } });
  const exited = once(child, 'exit');
  const end = () => child.kill();
  process.on('exit', end);
  if (port) await untilListening(port, child, () => readFileSync(log, 'utf8'));
  async function stop() {
    process.off('exit', end);
    end();
    const impatience = setTimeout(() => child.kill('SIGKILL'), 10_000);
    await exited;
    clearTimeout(impatience);
  }
  return { child, stop };
}

/** Empty when the process has ended meanwhile. */
function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

/** A process and all its descendants, each with its CPU time and that of the children it has reaped. */
function treeOf(root) {
  const all = readdirSync('/proc')
    .filter(Number)
    .map((pid) => {
      const fields = procFile(pid, 'stat')
        .replace(/^.*\) /s, '')
        .split(' ')
        .map(Number);
      return { pid: Number(pid), parent: fields[1], ticks: fields.slice(11, 15).reduce((a, b) => a + b, 0) };
    });
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}

export const cpuMsOf = (pid) => treeOf(pid).reduce((sum, { ticks }) => sum + ticks * TICK_MS, 0);

/** Proportional set size, which counts the pages that a browser's processes share only once. */
export const megabytesOf = (pid) =>
  treeOf(pid).reduce(
    (sum, each) => sum + (/^Pss: +(\d+)/m.exec(procFile(each.pid, 'smaps_rollup'))?.[1] ?? 0) / 1024,
    0,
  );

/** A process and all its descendants, each with its command line. */
export const commandsOf = (root) => treeOf(root).map(({ pid }) => ({ pid, command: procFile(pid, 'cmdline') }));
