import { setFlagsFromString } from 'node:v8';
import { loadSettings } from '../common/config/settings.js';
import { Log } from '../common/logging/log.js';
import { startGateway } from '../gateway.js';
import { banner } from './banner.js';
import { stopSignal } from './stop-signal.js';

export async function serve(): Promise<void> {
  const settings = loadSettings();
  const log = new Log(settings.server.LOG_LEVEL);
  if (settings.unknownNames.length > 0) log.warn('names in .env that are no setting', { names: settings.unknownNames });
  // Left alone, V8 lets the heap grow to four times what is in use, unaware that a browser shares the memory.
  setFlagsFromString('--heap-growing-percent=75');
  // V8 would take a page's objects for long-lived, as all of them survive a collection that falls within a conversion.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // One call's stray failure must not end everyone's gateway.
  process.on('unhandledRejection', (error) => log.error('unhandled rejection', { error }));

  const gateway = await startGateway(settings, log);
  const stopping = stopSignal();
  console.log(banner(settings, gateway));

  log.info('stopping after the calls in flight', { signal: await stopping });
  await gateway.stop();
  process.exit(0);
}
