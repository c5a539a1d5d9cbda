import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { testFolder } from '../../../test/support/folder.js';
import { parseEnvFile, readEnvFile } from './env-file.js';

function saved(content, ending = '') {
  const folder = testFolder();
  writeFileSync(join(folder, `.env${ending}`), content);
  return readEnvFile(join(folder, '.env'));
}

test.each([
  'NAME=a b',
  '  name = a b  ',
  'NAME="a b" # why',
  "export NAME='a b'",
  'set NAME=a b',
  'set "NAME=a b"',
  '$env:NAME = "a b"',
  'NAME: a b',
  '# note\r\n\r\nNAME=a b\r\n',
  'NAME=earlier\nNAME=a b',
])('reads %j', (text) => {
  expect(parseEnvFile(text)).toEqual({ values: { NAME: 'a b' }, faults: [] });
});

test.each([String.raw`C:\new\root.pem`, String.raw`"C:\new\root.pem"`])('keeps the Windows path %s', (path) => {
  expect(parseEnvFile(`NAME=${path}`).values.NAME).toBe(String.raw`C:\new\root.pem`);
});

test.each([
  ['TOKEN secret', 'NAME=value'],
  ['TOKEN=secret#1', 'quote the value'],
  ['TOKEN="secret', 'straight quote'],
  ['TOKEN=“secret”', 'straight quote'],
])('reports %s by its line, without the value', (line, advice) => {
  const { faults } = parseEnvFile(`PORT=1\n${line}`);
  expect(faults).toEqual([expect.stringMatching(new RegExp(`line 2 .*${advice}`))]);
  expect(faults[0]).not.toContain('secret');
});

test.each(['utf8', 'utf16le'])('reads %s with a byte order mark', (encoding) => {
  expect(saved(Buffer.from('\ufeffNAME=für\r\n', encoding)).values).toEqual({ NAME: 'für' });
});

test('a value in a Windows code page is a fault, and a comment is none', () => {
  const { faults } = saved(Buffer.from('# für alle\nA=1 # schön\nGROUPS=Geschäftsführung\n', 'latin1'));
  expect(faults).toEqual([expect.stringMatching(/line 3 .*GROUPS.*UTF-8/)]);
});

test('says so when PowerShell has appended UTF-16', () => {
  const { faults } = saved(Buffer.concat([Buffer.from('A=1\r\n'), Buffer.from('B=2\r\n', 'utf16le')]));
  expect(faults).toEqual([expect.stringMatching(/line 2 is UTF-16/)]);
});

test('a folder of that name, which Docker makes for a missing mount, is a fault', () => {
  const path = join(testFolder(), '.env');
  mkdirSync(path);
  expect(readEnvFile(path).faults).toEqual([expect.stringContaining('cannot be read (EISDIR)')]);
});

test('notices the ending that Notepad adds', () => {
  expect(saved('NAME=1', '.txt').faults).toEqual([expect.stringContaining('must be named')]);
});

test('no line is skipped in silence', () => {
  const line = fc.stringMatching(/^[A-C=#"' :\\$]{1,12}$/).filter((text) => /^ *[^ #]/.test(text));
  const accountedFor = (text) => {
    const { values, faults } = parseEnvFile(text);
    return Object.keys(values).length + faults.length === 1;
  };
  fc.assert(fc.property(line, accountedFor), { seed: 1, numRuns: 500 });
});
