import { setFlagsFromString } from 'node:v8';
import { loadSettings, type Settings } from '../common/config/settings.js';
import { Log } from '../common/logging/log.js';
import { PRODUCT } from '../common/product.js';
import { type Gateway, startGateway } from '../gateway.js';
import { AdminSessions } from '../modules/auth/admin-sessions.js';
import { findBrowser } from '../modules/browser/launch/find-browser.js';

function whoMayCall({ callers }: Settings): string {
  const groups = callers.ALLOWED_GROUPS;
  const people = groups.length === 0 || groups.includes('*') ? 'anyone' : `members of ${groups.join(' or ')}`;
  const kinds = [
    !callers.hasCredential && 'programs on this machine',
    callers.hasTokens && 'anyone with a token',
    callers.OIDC_ISSUER && `${people} signed in at ${callers.OIDC_ISSUER}`,
    callers.PROXY_AUTH_SECRET && `${people} signed in at the proxy`,
    !callers.ANONYMOUS_NETWORKS.isEmpty && `anyone in ${callers.ANONYMOUS_NETWORKS}`,
  ];
  return kinds.filter(Boolean).join(', and ');
}

function browserLine({ browser }: Settings): string {
  if (browser.mode === 'cdp') return `cdp, at ${browser.endpoints.map(({ host }) => host).join(', then ')}`;
  if (!browser.BROWSER_PATH && !findBrowser())
    return 'none installed, so pages that need scripts or a login cannot be read';
  if (!browser.mode) return 'anonymous; `websearch-gateway login` adds a shared login';
  return `${browser.mode}, from ${browser.mode === 'persistent' ? browser.BROWSER_PROFILE_DIR : browser.STORAGE_STATE_FILE}`;
}

function banner(settings: Settings, { app, port }: Gateway): string {
  const root = settings.server.publicRoot ?? `${settings.server.localOrigin(port)}/`;
  const sessions = app.get(AdminSessions);
  const local = `${settings.server.localOrigin(port)}/mcp`;
  const header =
    settings.callers.hasTokens && !settings.callers.OIDC_ISSUER ? ' --header "Authorization: Bearer TOKEN"' : '';
  return [
    `${PRODUCT.name} ${PRODUCT.version} is serving ${local}`,
    `  Engines  ${settings.search.engines.join(', ')}`,
    `  Browser  ${browserLine(settings)}`,
    `  Callers  ${whoMayCall(settings)}`,
    `  Set-up   ${root}`,
    `  Admin    ${root}admin${sessions.usesLink ? `#code=${sessions.newLinkCode()} (works once)` : ''}`,
    '',
    'Add it to Claude Code:',
    `  claude mcp add --transport http websearch ${root}mcp${header}`,
  ].join('\n');
}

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
  // A terminal and npm both pass on one Ctrl-C, so a repeated signal must not cut the drain short.
  const stopping = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  console.log(banner(settings, gateway));

  log.info('stopping after the calls in flight', { signal: await stopping });
  await gateway.stop();
  process.exit(0);
}
