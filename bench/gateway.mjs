import { fileURLToPath } from 'node:url';
import { overHttp } from './mcp-client.mjs';
import { freePort } from './ports.mjs';
import { startProgram } from './processes.mjs';

export const MAIN = fileURLToPath(new URL('../dist/main.js', import.meta.url));

export const gateway = {
  name: 'websearch-gateway',
  async start({ origin, folder, login, chromium, settings }) {
    const port = await freePort();
    const env = {
      PORT: port,
      RATE_LIMIT_MAX_REQUESTS: 0,
      INTRANET_HOSTS: new URL(origin).host,
      SEARCH_ENGINES: 'searxng',
      SEARXNG_URL: origin,
      // The origin forwards nothing, so no real page can lead out of this machine.
      HTTPS_PROXY: origin,
      ...(login && { STORAGE_STATE_FILE: login, BROWSER_PATH: await chromium() }),
      ...settings,
    };
    return {
      ...(await startProgram([MAIN], { env, cwd: folder, port })),
      port,
      async connect() {
        const call = await overHttp(port);
        return {
          call,
          read: (url, { render } = {}) => call('read_webpage', { url, render, max_chars: 1_000_000 }),
          search: (query) => call('web_search', { query }),
          searchAndRead: (query) => call('web_search', { query, read: 3 }),
        };
      },
    };
  },
};
