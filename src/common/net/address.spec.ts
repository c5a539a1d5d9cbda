import { expect, test } from 'vitest';
import { parseAddress } from './address.js';

test('an address reads the same when it is new, remembered and forgotten', () => {
  const read = () =>
    ['10.0.0.1', '::ffff:10.0.0.1', '0:0::1', 'wiki.corp', '10.1'].map((host) => parseAddress(host)?.toString());
  const expected = ['10.0.0.1', '10.0.0.1', '::1', undefined, undefined];
  expect([read(), read()]).toEqual([expected, expected]);
  for (let other = 0; other < 2000; other++) parseAddress(`2001:db8::${other}`);
  expect(read()).toEqual(expected);
});
