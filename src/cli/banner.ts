import type { Settings } from '../common/config/settings.js';
import { PRODUCT } from '../common/product.js';
import type { Gateway } from '../gateway.js';
import { AdminSessions } from '../modules/auth/admin-sessions.js';
import { findBrowser } from '../modules/browser/launch/find-browser.js';
import { claudeCodeCommand } from '../modules/console/web/client-setups.js';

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

/** What `serve` prints once it listens. */
export function banner(settings: Settings, { app, port }: Gateway): string {
  const root = settings.server.publicRoot ?? `${settings.server.localOrigin(port)}/`;
  const sessions = app.get(AdminSessions);
  const local = `${settings.server.localOrigin(port)}/mcp`;
  const token = settings.callers.hasTokens && !settings.callers.OIDC_ISSUER ? 'TOKEN' : undefined;
  return [
    `${PRODUCT.name} ${PRODUCT.version} is serving ${local}`,
    `  Engines  ${settings.search.engines.join(', ')}`,
    `  Browser  ${browserLine(settings)}`,
    `  Callers  ${whoMayCall(settings)}`,
    `  Set-up   ${root}`,
    `  Admin    ${root}admin${sessions.usesLink ? `#code=${sessions.newLinkCode()} (works once)` : ''}`,
    '',
    'Add it to Claude Code:',
    `  ${claudeCodeCommand({ url: `${root}mcp`, token })}`,
  ].join('\n');
}
