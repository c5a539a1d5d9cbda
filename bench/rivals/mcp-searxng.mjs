import { recentNode } from '../../scripts/install.mjs';
import { inTwoSteps } from '../floor.mjs';
import { overHttp } from '../mcp-client.mjs';
import { freePort } from '../ports.mjs';
import { startProgram } from '../processes.mjs';
import { installed } from './installed.mjs';

export const mcpSearxng = {
  name: 'mcp-searxng',
  async start({ origin, folder }) {
    const port = await freePort();
    const env = {
      MCP_HTTP_HOST: '127.0.0.1',
      MCP_HTTP_PORT: port,
      MCP_HTTP_ALLOW_PRIVATE_URLS: true,
      SEARXNG_URL: origin,
      // Its limits, as high as it lets them go.
      MCP_RATE_INIT_MAX: 100_000_000,
      MCP_RATE_SESSION_MAX: 100_000_000,
      MCP_TOOL_RATE_MAX: 10_000,
      MCP_TOOL_RATE_WINDOW_MS: 1000,
      MCP_TOOL_MAX_IN_FLIGHT: 256,
    };
    const main = await installed('mcp-searxng/dist/cli.js');
    return {
      ...(await startProgram([main], { node: await recentNode(), env, cwd: folder, port })),
      async connect() {
        const call = await overHttp(port);
        return inTwoSteps({
          read: (url) => call('web_url_read', { url }),
          search: (query) => call('searxng_web_search', { query }),
        });
      },
    };
  },
};
