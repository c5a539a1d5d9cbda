import { once } from 'node:events';
import type { INestApplicationContext } from '@nestjs/common';
import { loadSettings, SettingsError } from '../common/config/settings.js';
import { Log } from '../common/logging/log.js';
import { BrowserService } from '../modules/browser/browser.service.js';
import { LaunchedModule } from '../modules/browser/relay/launched.module.js';
import { Relay } from '../modules/browser/relay/relay.js';
import { inProcess } from './in-process.js';
import { stopSignal } from './stop-signal.js';

interface RelayFlags {
  host: string;
  port: string;
  launch?: boolean;
}

export async function relay({ host, port, launch }: RelayFlags): Promise<void> {
  // The image's HOST is meant for a gateway, which would need callers' tokens to listen there.
  const settings = loadSettings({ ...process.env, HOST: '127.0.0.1' });
  const { BROWSER_RELAY_TOKEN: token, chromeEndpoints: endpoints, proxyPort: firstPort } = settings.browser;
  if (!token) throw new SettingsError(['BROWSER_RELAY_TOKEN must be set, to the same value as on the gateways']);
  if (endpoints.some((endpoint) => endpoint.port === port)) {
    throw new SettingsError([
      `CDP_ENDPOINT has the relay’s own port, ${port}, as on a gateway: here it names Chrome’s`,
    ]);
  }
  const log = new Log(settings.server.LOG_LEVEL);
  const { server } = new Relay({ token, endpoints, firstPort, log });
  try {
    await once(server.listen(Number(port), host), 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SettingsError([`--host ${host} with --port ${port} cannot be listened on (${code})`]);
  }
  const stopping = stopSignal();
  console.log(`Relaying ${endpoints.map((endpoint) => endpoint.host).join(', then ')} at ${host}:${port}`);

  const runBrowser = (app: INestApplicationContext) => {
    app.get(BrowserService).keepOpen();
    return stopping;
  };
  await (launch ? inProcess(LaunchedModule, settings, runBrowser, log) : stopping);
  process.exit(0);
}
