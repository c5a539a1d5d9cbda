import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configFile } from '../../../../test/support/config-file.js';
import { loadSettings } from '../settings.js';
import { parseConfigFile } from './config-file.js';

const RULE = 'access:\n  - hosts: [hr.corp.test]\n    groups: [hr]\n';
const OIDC = { OIDC_ISSUER: 'https://id.test', OIDC_AUDIENCE: 'api' };

const faultsOf = (text, env) => {
  const { GATEWAY_CONFIG } = configFile(text);
  try {
    loadSettings(
      { GATEWAY_CONFIG, INTRANET_HOSTS: '*.corp.test, 10.1.0.0/16, app.test:8443', ...env },
      { values: {}, faults: [] },
    );
    return [];
  } catch (error) {
    return error.faults.map((fault) => fault.replace(GATEWAY_CONFIG, 'FILE'));
  }
};

test.each([
  '# nothing yet\naccess:\n',
  `\ufeff${RULE.replaceAll('\n', '\r\n')}`,
  'access:\n  - &hr { hosts: ["*.hr.corp.test", 10.0.0.0/8], groups: [hr] }\n  - { <<: *hr, hosts: [app.test, "*.test"] }',
])('%j is accepted', (text) => {
  expect(faultsOf(text)).toEqual([]);
});

test.each([
  [`${RULE}acess: []`, 'line 4: acess is not a known key'],
  [`${RULE}    group: [x]`, 'line 4: access[0].group is not a known key'],
  [`${RULE}access: []`, 'line 4: not valid YAML (duplicate key)'],
  ['access:\n\t- hosts: []', 'line 2: not valid YAML (tab as indent)'],
  [RULE.replace('[hr]', '[007]'), 'line 3: access[0].groups[0] must be text: put it in quotes'],
  [RULE.replace('[hr]', ''), 'line 3: access[0].groups must be a list'],
  [RULE.replace('[hr]', '[]'), 'line 2: access[0] must name groups, users or scopes'],
  [RULE.replace('.test', '.test/pay'), 'line 2: access[0].hosts[0] must be written as'],
  [RULE.replace('corp', 'crop'), 'line 2: access[0].hosts[0] names hr.crop.test, which is not in INTRANET_HOSTS'],
  [RULE.replace('hr.corp.test', 'app.test:9000'), 'not in INTRANET_HOSTS'],
  [RULE.replace('hr.corp.test', '10.2.0.0/16'), 'not in INTRANET_HOSTS'],
  [RULE.replace('hr.corp', '*.corp'), 'line 2: a value that starts with * needs quotes'],
  [RULE.replace('hosts', 'portals'), 'line 2: access[0].portals[0] names hr.corp.test, which is not among the portals'],
  ['tokens:\n  - name: bot', 'line 2: tokens[0] must have either token or sha256'],
  [
    'tokens:\n  - { name: a, token: t }\n  - { name: b, token: t }',
    'line 3: tokens[1] is a token that is already in use',
  ],
  ['\n', 'is blank'],
  [RULE.replace('hosts: ', 'hosts:\u00a0'), 'no-break space'],
  ['- a list', 'line 1: the file must be a set of keys'],
  [
    'a: &a [1]\nb: &b [*a,*a,*a,*a]\n'.concat(`c: &c [${'*b,'.repeat(50)}]\nd: [${'*c,'.repeat(50)}]`),
    'more than 1000',
  ],
  ['#'.repeat(300_000), 'is larger than 262144 bytes'],
  [`access: ${'['.repeat(100_000)}`, 'nests deeper than 32'],
])('fault %#: the cause is named', (text, fault) => {
  expect(faultsOf(text)[0]).toContain(fault);
});

test.each([
  [{ OIDC_ISSUER: 'https://id.test' }, 'needs OIDC_AUDIENCE'],
  [{ ...OIDC, OIDC_ISSUER: 'http://id.test' }, 'https://'],
  [{ ...OIDC, OIDC_INTROSPECT: 'all' }, 'OIDC_CLIENT_SECRET'],
  [{ ...OIDC, BROWSER_MODE: 'cdp' }, 'ALLOWED_GROUPS must'],
  [{ PROXY_AUTH_SECRET: 's', BROWSER_MODE: 'cdp' }, 'ALLOWED_GROUPS must'],
  [{ GATEWAY_TOKEN: 's', ADMIN_TOKEN: 's' }, 'must differ'],
  [{ HOST: '0.0.0.0', ADMIN_TOKEN: 's' }, 'lets other machines in'],
])('%j is a fault, listed beside those of the file', (env, fault) => {
  const faults = faultsOf(RULE.replace('corp', 'crop'), env);
  expect(faults).toEqual([expect.stringContaining(fault), expect.stringContaining('hr.crop.test')]);
});

test('named tokens are a credential', () => {
  expect(faultsOf('tokens: [{ name: bot, token: t }]', { HOST: '0.0.0.0' })).toEqual([]);
});

test('a damaged file never crashes the loader, and no fault quotes a token', () => {
  const text = `tokens:\n  - name: bot\n    token: the-secret\n${RULE}`;
  const holds = (at, damage) => {
    const { faults } = parseConfigFile(text.slice(0, at) + damage + text.slice(at), 'FILE');
    return !faults.join().includes('the-secret');
  };
  const damage = fc.string({ unit: fc.constantFrom(...'*&!|>"\'[]{}:#%@ \t\n-'), maxLength: 3 });
  fc.assert(fc.property(fc.nat(text.length), damage, holds), { seed: 1, numRuns: 1000 });
});

test('the examples in the docs are valid', () => {
  const examples = [...readFileSync('docs/gateway-config.md', 'utf8').matchAll(/```yaml\n(.*?)```/gs)];
  expect(examples.length).toBeGreaterThan(0);
  expect(examples.flatMap(([, text]) => parseConfigFile(text, 'docs').faults)).toEqual([]);
});

test('a value whose letters were lost to a Windows code page is a fault, and such a comment is none', () => {
  const text = Buffer.from('# für alle\nadmins:\n  groups: [Geschäftsführung]\n', 'latin1').toString();
  expect(parseConfigFile(text, 'g.yaml').faults).toEqual([expect.stringMatching(/^g.yaml line 3 .*UTF-8/)]);
});
