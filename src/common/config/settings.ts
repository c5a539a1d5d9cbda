import 'reflect-metadata';
import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { HostList } from '../net/host-list.js';
import { readTextFile } from '../text-file.js';
import { BrowserSettings } from './browser.settings.js';
import { CacheSettings } from './cache.settings.js';
import { CallerSettings } from './caller.settings.js';
import { callerConflicts } from './caller-conflicts.js';
import { ConversionSettings } from './conversion.settings.js';
import { type EnvFile, readEnvFile } from './env-file.js';
import { readConfigFile } from './gateway-config/config-file.js';
import type { GatewayConfig } from './gateway-config/gateway-config.js';
import { hostsOf } from './gateway-config/portals.schema.js';
import { HealthSettings } from './health.settings.js';
import { healthConflicts } from './health-conflicts.js';
import { ReachSettings } from './reach.settings.js';
import { SearchSettings } from './search.settings.js';
import { ServerSettings } from './server.settings.js';
import { type Declaration, declarationsOf } from './setting.decorators.js';

export const SETTING_GROUPS = {
  server: ServerSettings,
  callers: CallerSettings,
  browser: BrowserSettings,
  reach: ReachSettings,
  cache: CacheSettings,
  conversion: ConversionSettings,
  search: SearchSettings,
  health: HealthSettings,
};

type Groups = typeof SETTING_GROUPS;
type Variables = Record<string, string | undefined>;

export type Settings = { [Name in keyof Groups]: InstanceType<Groups[Name]> } & {
  config: GatewayConfig;
  /** Names in `.env` that are no setting. Not a fault, since Compose reads the same file. */
  unknownNames: string[];
};

export class SettingsError extends Error {
  override readonly name = 'SettingsError';

  constructor(readonly faults: string[]) {
    super(`The settings need mending:\n${faults.map((fault) => `  - ${fault}`).join('\n')}`);
  }

  override toString(): string {
    return this.message;
  }
}

/** The first source that has a value wins. An empty value is unset; proxy variables are often in lower case. */
function lookUp({ name, secret }: Declaration, sources: Variables[], faults: string[]): string | undefined {
  for (const source of sources) {
    const value = (source[name] || (name.endsWith('_PROXY') ? source[name.toLowerCase()] : ''))?.trim();
    const path = secret ? source[`${name}_FILE`]?.trim() : undefined;
    if (value && path) faults.push(`${name} and ${name}_FILE are both set: keep one`);
    if (value && /^(["']).*\1$/.test(value)) {
      faults.push(`${name} has quotes around its value, which docker’s --env-file and cmd’s set keep: remove them`);
    }
    if (value) return value;
    if (!path) continue;
    try {
      const content = readTextFile(path).trim();
      if (content) return content;
      faults.push(`${name}_FILE names an empty file, ${path}`);
    } catch (error) {
      faults.push(`${name}_FILE cannot be read: ${(error as Error).message}`);
    }
  }
  return undefined;
}

function loadGroup(group: new () => object, sources: Variables[], faults: string[]): object {
  const declarations = declarationsOf(group);
  const given: Variables = {};
  for (const declaration of declarations) {
    const value = lookUp(declaration, sources, faults);
    if (value !== undefined) given[declaration.name] = value.toWellFormed();
  }
  const settings = plainToInstance(group, given);
  for (const { property, constraints = {} } of validateSync(settings, { stopAtFirstError: true })) {
    const hidden = declarations.find(({ name }) => name === property)?.secret;
    const shown = hidden || !given[property] ? property : `${property}=${given[property].replace(/\/\/.*@/, '//…@')}`;
    faults.push(`${shown} ${Object.values(constraints).join('; ')}`);
  }
  return settings;
}

function* conflicts({ server, search }: Settings): Generator<string> {
  if (search.engines.includes('searxng') && !search.SEARXNG_URL) yield 'SEARCH_ENGINES lists searxng: set SEARXNG_URL';
  if (server.REDIS_URL && !server.GATEWAY_SECRET) {
    yield 'REDIS_URL is for replicas, which must accept each other’s sessions: give them all one GATEWAY_SECRET';
  }
}

/** A portal's host is an intranet host, wherever that list is read. */
function listPortalHosts({ reach, config }: Settings): void {
  const entries = [...reach.INTRANET_HOSTS.entries, ...config.portals.flatMap(hostsOf)];
  reach.INTRANET_HOSTS = new HostList([...new Set(entries)]);
}

/** Reads the environment, then `.env`. Throws one `SettingsError` that lists every fault. */
export function loadSettings(environment: Variables = process.env, file: EnvFile = readEnvFile('.env')): Settings {
  const faults = [...file.faults];
  const known = Object.values(SETTING_GROUPS)
    .flatMap(declarationsOf)
    .flatMap(({ name, secret }) => (secret ? [name, `${name}_FILE`] : name));
  const groups = Object.entries(SETTING_GROUPS).map(([name, group]) => [
    name,
    loadGroup(group, [environment, file.values], faults),
  ]);
  const variables = Object.fromEntries(groups);
  const configFile = readConfigFile(variables.server.GATEWAY_CONFIG);
  const settings: Settings = {
    ...variables,
    config: configFile.config,
    unknownNames: Object.keys(file.values).filter((name) => !known.includes(name)),
  };
  listPortalHosts(settings);
  settings.callers.namedTokens = settings.config.tokens;
  faults.push(...configFile.faults, ...conflicts(settings), ...callerConflicts(settings, configFile));
  faults.push(...healthConflicts(settings));
  if (faults.length > 0) throw new SettingsError(faults);
  return settings;
}
