import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { fromApt, onPath, run } from '../../scripts/install.mjs';
import { scratchFolder } from './gateway.js';

const HOME = '/usr/share/mediawiki';

export const ACCOUNT = { name: 'Gateway', password: 'only-for-this-test-4711' };

async function install() {
  if (!onPath('php')) await fromApt('php-cli', 'php');
  if (!(await run('php', ['-m'])).stdout.includes('pdo_sqlite')) await fromApt('php-sqlite3', 'php');
  if (!existsSync(HOME)) await fromApt('mediawiki', 'php');
}

/** Debian's MediaWiki on SQLite and loopback, readable only by `ACCOUNT`. `pages` maps titles to wikitext. */
export async function startMediaWiki(pages) {
  await install();
  const folder = scratchFolder();
  const host = `127.0.0.1:${await freePort()}`;
  const origin = `http://${host}`;
  const settings = join(folder, 'LocalSettings.php');
  const env = { ...process.env, MW_CONFIG_FILE: settings };
  const maintain = (script, ...args) => run('php', [`${HOME}/maintenance/${script}.php`, ...args], { env });

  const database = ['--dbtype', 'sqlite', '--dbpath', join(folder, 'db')];
  const site = ['--confpath', folder, '--server', origin, '--scriptpath', ''];
  await maintain('install', ...database, ...site, '--pass', ACCOUNT.password, 'Handbook', ACCOUNT.name);
  const configure = (line) => appendFileSync(settings, `\n${line}\n`);
  configure(`$wgGroupPermissions['*']['read'] = false; $wgCacheDirectory = __DIR__ . '/cache';`);
  for (const [title, text] of Object.entries(pages)) {
    const editing = maintain('edit', '--user', ACCOUNT.name, title);
    editing.child.stdin.end(text);
    await editing;
  }

  // Without the opcode cache, a change of the settings holds from the next request.
  const server = spawn('php', ['-d', 'opcache.enable=0', '-S', host, '-t', HOME], { env, stdio: 'ignore' });
  await vi.waitFor(() => fetch(`${origin}/api.php`), { timeout: 120_000, interval: 100 });
  return {
    origin,
    configure,
    endSessions: () => maintain('invalidateUserSessions', '--user', ACCOUNT.name),
    async stop() {
      server.kill();
      await once(server, 'close');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
