import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { chromium } from 'playwright-core';
import { freePort } from '../../bench/ports.mjs';
import { findBrowser } from '../../src/modules/browser/launch/find-browser.js';
import { scratchFolder } from './gateway.js';

export const browserPath = () => process.env.BROWSER_PATH ?? findBrowser();

/** Keeps a test's browser on this machine. */
export const OFFLINE = [
  '--host-resolver-rules=MAP *.lan.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** A person's Chrome with its debugging port open. Given an earlier one's `port` and `profile`, it is that one again. */
export async function startChrome({ port, profile = scratchFolder(), display, flags = [] } = {}) {
  port ??= await freePort();
  const args = [
    `--remote-debugging-port=${port}`,
    `--user-data-dir=${profile}`,
    '--no-first-run',
    '--password-store=basic',
    '--use-mock-keychain',
    ...(display ? [] : ['--headless']),
    ...(process.platform === 'linux' ? ['--no-sandbox', '--disable-dev-shm-usage'] : []),
    ...OFFLINE,
    ...flags,
    'about:blank',
  ];
  const env = { ...process.env, DISPLAY: display };
  const child = spawn(browserPath(), args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  // `close` also waits for its child processes, which share its standard error.
  const exited = once(child, 'close');
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => String(text).includes('DevTools listening') && resolve());
    exited.then(() => reject(new Error('Chrome exited')));
  });
  const endpoint = `http://127.0.0.1:${port}`;
  const kill = () => {
    child.kill('SIGKILL');
    return exited;
  };
  return {
    port,
    profile,
    endpoint,
    kill,
    tabs: async () => (await (await fetch(`${endpoint}/json/list`)).json()).filter(({ type }) => type === 'page'),
    /** Acts as the person, on Playwright's view of the profile. */
    async use(work) {
      const browser = await chromium.connectOverCDP(endpoint, { noDefaults: true });
      return work(browser.contexts()[0]).finally(() => browser.close());
    },
    async stop() {
      await kill();
      await rm(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
