import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { AppModule } from './app.module.js';
import { commonModule } from './common/common.module.js';
import type { ServerSettings } from './common/config/server.settings.js';
import { type Settings, SettingsError } from './common/config/settings.js';
import { Drain } from './common/http/drain.js';
import { LeanAdapter } from './common/http/lean-adapter.js';
import { limitSlowClients } from './common/http/slow-clients.js';
import { Lifecycle } from './common/lifecycle.js';
import type { Log } from './common/logging/log.js';
import { BrowserService } from './modules/browser/browser.service.js';
import { PolicyService } from './modules/policy/policy.service.js';

export interface Gateway {
  app: NestExpressApplication;
  port: number;
  /** Resolves once the calls in flight have been answered. */
  stop(): Promise<void>;
}

/** Above the idle time of common proxies, so that it is never the gateway that closes a connection they reuse. */
const KEEP_ALIVE_MS = 95_000;

function configure(app: NestExpressApplication, settings: ServerSettings): void {
  app.disable('x-powered-by').disable('etag');
  const proxies = settings.TRUSTED_PROXIES;
  if (!proxies.isEmpty) app.set('trust proxy', (host: string) => proxies.has({ host, port: 0 }));
  if (settings.origins.length > 0) {
    app.enableCors({ origin: settings.origins, exposedHeaders: ['mcp-session-id', 'www-authenticate'], maxAge: 600 });
  }
  Object.assign(app.getHttpServer(), { keepAliveTimeout: KEEP_ALIVE_MS, maxHeaderSize: 65_536 });
  limitSlowClients(app.getHttpServer());
}

export async function startGateway(settings: Settings, log: Log): Promise<Gateway> {
  const root = { module: AppModule, imports: [commonModule(settings, log)] };
  const options = { logger: log.forNest(), abortOnError: false, bodyParser: false };
  const app = await NestFactory.create<NestExpressApplication>(root, new LeanAdapter(), options);
  configure(app, settings.server);
  const server = app.getHttpServer();
  const drain = new Drain(server);

  const { HOST, PORT } = settings.server;
  await app.listen(PORT, HOST).catch(async (error: NodeJS.ErrnoException) => {
    await app.close();
    if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') throw error;
    const cause = error.code === 'EADDRINUSE' ? 'is in use, perhaps by another gateway' : 'cannot be listened on';
    throw new SettingsError([`HOST=${HOST} with PORT=${PORT} ${cause} (${error.code})`]);
  });
  const { port } = server.address() as AddressInfo;
  app.get(PolicyService).reserve({ host: 'localhost', port }, 'the gateway itself');
  app.get(BrowserService).keepOpen();
  const lifecycle = app.get(Lifecycle);
  lifecycle.phase = 'serving';

  const stop = async () => {
    lifecycle.phase = 'draining';
    drain.discourageReuse();
    await sleep(settings.server.SHUTDOWN_DELAY_MS);
    drain.closeWhenAnswered();
    await app.close();
  };
  return { app, port, stop };
}
