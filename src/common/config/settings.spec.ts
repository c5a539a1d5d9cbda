import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testFolder } from '../../../test/support/folder.js';
import { parseEnvFile } from './env-file.js';
import { declarationsOf } from './setting.decorators.js';
import { loadSettings, SETTING_GROUPS, SettingsError } from './settings.js';

const load = (environment, file = '') => loadSettings(environment, parseEnvFile(file));

function faultsOf(environment, file) {
  try {
    load(environment, file);
    return [];
  } catch (error) {
    if (error instanceof SettingsError) return error.faults;
    throw error;
  }
}

test('the environment beats .env, and an empty value is unset', () => {
  const { server } = load({ PORT: '1', LOG_LEVEL: ' ', HOST: '' }, 'PORT=2\nLOG_LEVEL=WARN\nHOST=');
  expect(server).toMatchObject({ PORT: 1, LOG_LEVEL: 'warn', HOST: '127.0.0.1' });
});

test('lists are split at commas, semicolons and spaces', () => {
  expect(load({ API_TOKENS: 'a, b;c  d,' }).callers.API_TOKENS).toEqual(['a', 'b', 'c', 'd']);
});

test('a proxy may be in lower case and lack a scheme', () => {
  expect(load({ https_proxy: 'proxy.corp:3128' }).reach.HTTPS_PROXY).toBe('http://proxy.corp:3128');
});

test('a proxy password with a bare % is a fault', () => {
  expect(faultsOf({ HTTPS_PROXY: 'me:100%sure@proxy.corp' })).toEqual([expect.stringContaining('percent-encoded')]);
  expect(faultsOf({ HTTPS_PROXY: 'me:100%25sure@proxy.corp' })).toEqual([]);
});

test.each(['GATEWAY_SECRET', 'BROWSER_RELAY_TOKEN'])('%s needs 16 characters', (name) => {
  expect(faultsOf({ [name]: 'x'.repeat(15) })).toEqual([expect.stringContaining(`${name} must have at least 16`)]);
  expect(faultsOf({ [name]: 'x'.repeat(16) })).toEqual([]);
});

test('quotes that reach the environment are a fault, and not part of a token', () => {
  expect(faultsOf({ API_TOKENS: '"one,two"' })).toEqual([expect.stringMatching(/^API_TOKENS has quotes/)]);
  expect(faultsOf({}, 'API_TOKENS="one,two"')).toEqual([]);
});

test('a misspelt name in .env is noted', () => {
  expect(load({}, 'GATEWAY_TOKN=a\nPORT=1').unknownNames).toEqual(['GATEWAY_TOKN']);
});

test('a secret can come from a file, which must be there, hold something and be the only source', () => {
  const folder = testFolder();
  const GATEWAY_TOKEN_FILE = join(folder, 'token');
  expect(faultsOf({ GATEWAY_TOKEN_FILE }).join()).toContain('cannot be read');
  writeFileSync(GATEWAY_TOKEN_FILE, '\n');
  expect(faultsOf({ GATEWAY_TOKEN_FILE }).join()).toContain('empty file');
  writeFileSync(GATEWAY_TOKEN_FILE, '\ufeffsecret\r\n');
  expect(load({ GATEWAY_TOKEN_FILE }).callers.GATEWAY_TOKEN).toBe('secret');
  expect(faultsOf({ GATEWAY_TOKEN_FILE, GATEWAY_TOKEN: 'other' }).join()).toContain('both set');
});

test.each([
  ['PORT', '65536'],
  ['PORT', '8,787'],
  ['READ_TIMEOUT_MS', '20.000'],
  ['HOST', 'localhost:8787'],
  ['PUBLIC_URL', 'search.corp'],
  ['ALLOWED_ORIGINS', '*'],
  ['INTRANET_HOSTS', 'wiki.corp/space'],
  ['TRUSTED_PROXIES', 'nginx'],
  ['TRUSTED_PROXIES', '127.0.0.1:4180'],
  ['ANONYMOUS_NETWORKS', '*.corp.example'],
  ['ALLOWED_GROUPS', 'CN=Research,OU=Groups,DC=corp'],
  ['SEARCH_ENGINES', 'bing,altavista'],
  ['NODE_EXTRA_CA_CERTS', 'missing.pem'],
  ['NODE_EXTRA_CA_CERTS', 'package.json'],
])('%s=%s is a fault that names both', (name, value) => {
  expect(faultsOf({ [name]: value })[0]).toContain(`${name}=${value} `);
});

test('faults are reported together, and show no secret', () => {
  const environment = { GATEWAY_TOKEN: 'a secret', HTTPS_PROXY: 'socks://me:secret@a', SEARXNG_URL: 'x://me:secret@a' };
  const faults = faultsOf(environment, 'nonsense');
  expect(faults).toHaveLength(4);
  expect(faults.join()).not.toContain('secret');
});

test('listening beyond loopback needs a credential or named networks', () => {
  expect(faultsOf({ HOST: '0.0.0.0' }).join()).toContain('lets other machines in');
  expect(faultsOf({ HOST: '0.0.0.0', API_TOKENS: ' , ' }).join()).toContain('lets other machines in');
  expect(faultsOf({ HOST: '0.0.0.0', API_TOKENS: 'a' })).toEqual([]);
  expect(faultsOf({ HOST: '::', ANONYMOUS_NETWORKS: '10.0.0.0/8' })).toEqual([]);
});

test('any value of any setting is either accepted or a fault that names the setting', () => {
  const names = Object.values(SETTING_GROUPS).flatMap((group) => declarationsOf(group).map(({ name }) => name));
  const value = fc.oneof(fc.string(), fc.webUrl(), fc.integer().map(String));
  const named = (name, text) => {
    const faults = faultsOf({ [name]: text });
    return faults.length === 0 || faults.some((fault) => fault.includes(name));
  };
  fc.assert(fc.property(fc.constantFrom(...names), value, named), { seed: 1, numRuns: 500 });
});
