import fc from 'fast-check';
import { Tokenizer } from 'htmlparser2';
import { expect, test } from 'vitest';
import { quickTokenizer } from './quick-tokenizer.js';

/** Every callback with its arguments, for pages that one tokenizer reads in turn. */
function tokensOf(create, pages) {
  const tokens = [];
  const tokenizer = create(
    new Proxy(
      {},
      {
        get:
          (_, name) =>
          (...positions) =>
            tokens.push([name, ...positions]),
      },
    ),
  );
  for (const page of pages) {
    tokenizer.reset();
    tokenizer.write(page);
    tokenizer.end();
  }
  return tokens;
}

const piece = fc.constantFrom(
  ...'<>/"\'= ?-!\n\0',
  ...'<p <a </a b=" c=\' <!-- --> --!> <!DOCTYPE <![CDATA[ ]]> <? ?> &amp; text 汉 😀'.split(' '),
  ...['script', 'style', 'title', 'textarea', 'xmp', 'iframe', 'plaintext'].flatMap((tag) => [`<${tag}>`, `</${tag}`]),
);
const page = fc.array(piece, { maxLength: 40, size: 'max' }).map((pieces) => pieces.join(''));

test('gives the same tokens as the library’s own tokenizer', () => {
  const own = (callbacks) => new Tokenizer({ decodeEntities: false }, callbacks);
  const property = fc.property(fc.tuple(page, page), (pages) => {
    expect(tokensOf(quickTokenizer, pages)).toEqual(tokensOf(own, pages));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('the library still has the method that is replaced', () => {
  expect(Object.keys(quickTokenizer({}))).toContain('fastForwardTo');
  expect(Tokenizer.prototype).toHaveProperty('fastForwardTo');
});
