import { overHttp } from '../mcp-client.mjs';
import { freePort } from '../ports.mjs';
import { startProgram } from '../processes.mjs';
import { installed } from './installed.mjs';

/** Answers the moment the text is there, which takes knowing the page: no general reader can do better. */
const MAIN_TEXT = `() => new Promise((resolve) => {
  const main = document.querySelector('main');
  const look = () => main.firstChild && resolve(main.innerText);
  new MutationObserver(look).observe(main, { childList: true });
  look();
})`;

const variant = (name, flags, textOf) => ({
  name,
  async start({ origin, folder, login, chromium }) {
    const port = await freePort();
    const args = [
      await installed('@playwright/mcp/cli.js'),
      ...['--host', '127.0.0.1', '--port', port, '--allowed-hosts', `127.0.0.1:${port}`],
      ...['--headless', '--isolated', '--no-sandbox', '--executable-path', await chromium()],
      ...(login ? ['--storage-state', login] : []),
      ...flags,
    ];
    return {
      ...(await startProgram(args, { env: { https_proxy: origin }, cwd: folder, port })),
      async connect() {
        const call = await overHttp(port);
        return { read: (url) => call('browser_navigate', { url }).then(() => textOf(call)) };
      },
    };
  },
});

export const playwrightMcp = variant(
  '@playwright/mcp, tuned',
  ['--snapshot-mode', 'none', '--codegen', 'none', '--timeout-settle', '0'],
  (call) => call('browser_evaluate', { function: MAIN_TEXT }),
);

export const playwrightMcpDefault = variant('@playwright/mcp, default', [], (call) => call('browser_snapshot', {}));
