import { Inject, Injectable } from '@nestjs/common';
import type { Caller } from '../../common/call-context.js';
import { BrowserSettings } from '../../common/config/browser.settings.js';
import { GATEWAY_CONFIG, type GatewayConfig } from '../../common/config/gateway-config/gateway-config.js';
import { homeOf } from '../../common/config/gateway-config/portals.schema.js';
import type { CheckName } from '../../common/config/health.settings.js';
import { HealthSettings } from '../../common/config/health.settings.js';
import { StatusBoard } from '../../common/status-board.js';
import { ToolRegistry } from '../mcp/tools/tool.registry.js';
import { EnginesService } from '../search/engines.service.js';
import { PortalsService } from '../search/portals.service.js';
import type { Source } from '../search/source.js';
import { CallHistory } from './call-history.js';
import type { AdminState, Part } from './web/replies.js';

const TITLES: Partial<Record<CheckName, string>> = {
  login: 'Shared login',
  browser: 'Browser',
  store: 'Store',
  identity: 'Identity provider',
};

/** What these two show until they have posted anything. */
const AT_FIRST: Partial<Record<CheckName, string>> = { login: 'none', browser: 'not started' };

const partOf = ({ name, type, trouble }: Source): Part => ({
  name: `${name} (${type})`,
  healthy: !trouble,
  state: trouble ? 'impaired' : 'ready',
  detail: trouble,
});

/** What the admin page shows, all from memory. */
@Injectable()
export class OverviewService {
  private readonly history = new CallHistory();

  constructor(
    private readonly board: StatusBoard,
    private readonly engines: EnginesService,
    private readonly portals: PortalsService,
    private readonly browser: BrowserSettings,
    private readonly health: HealthSettings,
    @Inject(GATEWAY_CONFIG) private readonly config: GatewayConfig,
    tools: ToolRegistry,
  ) {
    tools.on('call', ({ user, tool = 'unknown', engine, pages = [], outcome, ms }) => {
      const subject = [engine, ...pages.map(({ url }) => url)].filter(Boolean).join(' ');
      this.history.add({ at: Date.now(), user, tool, subject, outcome, ms });
    });
  }

  /** Where a sign-in may start, the best first. */
  get startUrls(): string[] {
    const { portals, probes } = this.config;
    const urls = [this.browser.LOGIN_START_URL, ...portals.map(homeOf), ...this.health.LOGIN_PROBE_URLS];
    return [...new Set([...urls, ...probes.map(({ url }) => url)])].filter((url) => url !== undefined);
  }

  stateFor(caller: Caller): AdminState {
    return {
      user: caller.name,
      hasSession: caller.credential === 'admin-token',
      mode: this.browser.mode ?? 'storagestate',
      startUrls: this.startUrls,
      sources: ['web', ...[...this.engines.sources, ...this.portals.openTo(caller)].map(({ name }) => name)],
      parts: [...this.checks(), ...[...this.engines.sources, ...this.portals.sources].map(partOf)],
      minutes: this.history.minutesUntil(Date.now()),
      recent: this.history.recent,
    };
  }

  private checks(): Part[] {
    return (Object.entries(TITLES) as [CheckName, string][]).flatMap(([check, name]): Part | [] => {
      const entry = this.board.entries.get(check);
      if (entry) return { name, ...entry, since: entry.since.toISOString() };
      const state = AT_FIRST[check];
      return state ? { name, state } : [];
    });
  }
}
