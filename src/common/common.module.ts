import { type DynamicModule, Module } from '@nestjs/common';
import { ByteBudget } from './byte-budget.js';
import { GATEWAY_CONFIG } from './config/gateway-config/gateway-config.js';
import { SETTING_GROUPS, type Settings } from './config/settings.js';
import { Lifecycle } from './lifecycle.js';
import { Log } from './logging/log.js';
import { Metrics } from './metrics/metrics.js';
import { StatusBoard } from './status-board.js';
import { openStore } from './store/open-store.js';
import { Store } from './store/store.js';

/** Offers each group of settings, the log and the store to every module. */
@Module({})
export class CommonModule {}

export function commonModule(settings: Settings, log: Log): DynamicModule {
  const groups = Object.keys(SETTING_GROUPS) as (keyof typeof SETTING_GROUPS)[];
  const providers = [
    ...groups.map((name) => ({ provide: SETTING_GROUPS[name], useValue: settings[name] })),
    { provide: GATEWAY_CONFIG, useValue: settings.config },
    { provide: Log, useValue: log },
    { provide: Store, useFactory: (board: StatusBoard) => openStore(settings, board, log), inject: [StatusBoard] },
    { provide: ByteBudget, useValue: new ByteBudget(settings.reach.MAX_PAGE_BYTES) },
    Lifecycle,
    Metrics,
    StatusBoard,
  ];
  return { module: CommonModule, global: true, providers, exports: providers };
}
