import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeState, parseStorageState, toBrowserCookie } from './storage-state.js';

const SESSION = { name: 'id', value: 'top-secret', domain: 'wiki.corp' };

test('a browser extension’s export reads like a storage state', () => {
  const exported = [
    { ...SESSION, expirationDate: 1_900_000_000.5, sameSite: 'no_restriction', secure: true, storeId: '0' },
  ];
  expect(parseStorageState(JSON.stringify(exported))).toEqual({
    cookies: [{ ...SESSION, path: '/', expires: 1_900_000_000.5, httpOnly: false, secure: true, sameSite: 'None' }],
    origins: [],
  });
});

test('a cookie without an expiry stays one, and an insecure None is not dropped', () => {
  const [cookie] = parseStorageState(
    JSON.stringify({ cookies: [{ ...SESSION, expires: -1, sameSite: 'None' }] }),
  ).cookies;
  expect(toBrowserCookie(cookie)).toMatchObject({ ...SESSION, expires: undefined, sameSite: undefined });
});

test.each([
  [' \r\n', /is empty/],
  ['{"cookies": [{"value": "top-secret"', /not valid JSON/],
  ['top-secret', /not valid JSON/],
  ['{"token": "top-secret"}', /not a browser storage state \(cookies:/],
  [JSON.stringify({ cookies: [SESSION, { ...SESSION, domain: '' }] }), /cookies\.1\.domain/],
])('%j is refused by its cause, without quoting it', (text, cause) => {
  expect(() => parseStorageState(text)).toThrow(cause);
  expect(() => parseStorageState(text)).not.toThrow(/secret/);
});

test('a file in a local code page is refused, while a replacement character of the site’s own is kept', () => {
  expect(() => decodeState(Buffer.from('"Jürgen"', 'latin1'))).toThrow(/save it as UTF-8/);
  expect(decodeState(Buffer.from('"J\ufffdrgen"'))).toBe('"J\ufffdrgen"');
  expect(decodeState(Buffer.from('\ufeff"Jürgen"', 'utf16le'))).toBe('"Jürgen"');
});

test('any JSON is either read or refused with a cause', () => {
  const shapes = fc.oneof(fc.jsonValue(), fc.record({ cookies: fc.array(fc.jsonValue()), origins: fc.jsonValue() }));
  const outcome = (value) => {
    try {
      return Array.isArray(parseStorageState(JSON.stringify(value)).cookies);
    } catch (error) {
      return error.code === 'invalid_input';
    }
  };
  fc.assert(fc.property(shapes, outcome), { seed: 3 });
});
