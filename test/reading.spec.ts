import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCommand, scratchFolder, startGateway } from './support/gateway.js';
import { article, reply, startSite } from './support/site.js';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

const book = (heading, sentence, repeats = 12) => {
  const chapter = (n) => `<h2 id="c${n}">${heading} ${n}</h2><p>${n}. ${sentence.repeat(repeats)}</p>`;
  const chapters = Array.from({ length: 120 }, (_, n) => chapter(n));
  chapters.splice(70, 0, '<h2>Parking</h2><p>Bicycles are kept in the cellar, whose door code is 4711.</p>');
  return `<title>Handbook</title><main><h1>Handbook</h1>${chapters.join('')}</main>`;
};

const SCRIPTS = {
  english: book('Chapter', 'The committee meets every week and writes down what it has agreed. '),
  chinese: book('章节', '委员会每周开会一次，并且记录所有已经达成的决定。', 30),
  thai: book('บท', 'คณะกรรมการประชุมทุกสัปดาห์และบันทึกสิ่งที่ตกลงกัน '),
  emoji: book('😀', '😀🎉', 200),
  lines: reply('a\n'.repeat(50_000), { 'content-type': 'text/plain' }),
};

let site;
let gateway;

beforeAll(async () => {
  site = await startSite({
    ...Object.fromEntries(Object.entries(SCRIPTS).map(([name, page]) => [`/${name}`, page])),
    '/news': article('Results'),
    '/setups': '<h1>Linux</h1><h2>Setup</h2><p>Use apt.</p><h1>Windows</h1><h2>Setup</h2><p>Use winget.</p>',
    '/dot.png': reply(PNG, { 'content-type': 'image/png' }),
  });
  gateway = await startGateway({ INTRANET_HOSTS: site.host });
});

afterAll(() => Promise.all([gateway.stop(), site.stop()]));

const read = (path, args) => gateway.read(site.origin + path, { render: 'never', ...args });
const readAll = (paths, args) =>
  gateway.call('read_webpages', { urls: paths.map((path) => site.origin + path), ...args });
const MARKED = /^<(page-\w+)>\n([\s\S]*?)\n<\/\1>$/gm;
const inside = (text) => Array.from(text.matchAll(MARKED), (match) => match[2]);
const outside = (text) => text.replace(MARKED, '');

function expectDefaultSize(text) {
  expect(Buffer.byteLength(text)).toBeLessThan(50 * 1024);
  expect(text.split('\n').length).toBeLessThan(2000);
  // No tokenizer in common use spends more than about 1.5 tokens on a character of Chinese prose.
  expect(text.match(/\p{sc=Han}/gu)?.length ?? 0).toBeLessThan(10_000 / 1.5);
}

describe('read_webpage', () => {
  test('gives parts that join into the whole, the first with the outline', async () => {
    const parts = [await read('/english')];
    for (let { meta } = parts[0]; meta.nextStart !== null; { meta } = parts.at(-1)) {
      expect(parts.at(-1).text).toContain(`start=${meta.nextStart} and snapshot="${meta.snapshot}"`);
      parts.push(await read('/english', { start: meta.nextStart, snapshot: meta.snapshot }));
    }
    const whole = await read('/english', { max_chars: 1_000_000 });
    expect(parts.map(({ page }) => page).join('')).toBe(whole.page);
    expect(whole.meta.totalChars).toBe(whole.page.length);
    expect(inside(parts[0].text)[1]).toContain('## Chapter 1 (start=');
    expect(inside(parts[1].text)).toHaveLength(1);
  });

  test.each(Object.keys(SCRIPTS))('keeps the default part small: %s', async (name) => {
    const { text, meta } = await read(`/${name}`);
    expect(meta.nextStart).toBeGreaterThan(1000);
    expectDefaultSize(text);
  });

  test('answers a query with passages from which one can read on', async () => {
    const { page } = await read('/english', { query: 'Where do I keep my bicycle?' });
    const [, start] = /^\[Handbook > Parking \| start=(\d+)\]\nBicycles.*4711\.$/.exec(page);
    expect((await read('/english', { start })).page).toMatch(/^Bicycles are kept/);
  });

  test('gives a section, or starts at a fragment', async () => {
    expect((await read('/english', { section: 'parking' })).page).toMatch(/^## Parking\n\n.*4711\.$/);
    expect((await read('/english#c118')).page).toMatch(/^## Chapter 118\n.*## Chapter 119\n/s);
  });

  test('says when other sections have the same name', async () => {
    expect(outside((await read('/setups', { section: 'Setup' })).text)).toContain('\nOne of 2 sections so named.');
    expect(outside((await read('/setups', { section: 'Windows > Setup' })).text)).toMatch(/setups\nText.*\n$/);
  });

  test.each([{}, { format: 'outline' }, { query: 'committee' }, { query: 'zeppelin' }, { section: 'Zeppelins' }])(
    'keeps what the page wrote between the markers: %j',
    async (args) => {
      const { text } = await read('/english', args);
      expect(inside(text).join()).toContain('Chapter');
      expect(outside(text)).not.toMatch(/Chapter|Handbook|committee/);
      expect(outside(text)).toContain('untrusted');
    },
  );

  test.each([
    [{ section: 'Zeppelins' }, /^no_content: The page has no heading "Zeppelins"/],
    [{ start: 1_000_000 }, /^invalid_input: start is past the end/],
    [{ query: 'bicycle', start: 10 }, /^invalid_input: Passages do not come in parts/],
    [{ format: 'screenshot' }, /^invalid_input: A screenshot needs the page rendered/],
  ])('refuses %j with its cause', async (args, message) => {
    expect(await read('/english', args)).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  });

  test('gives a picture as image content', async () => {
    const { content } = await read('/dot.png');
    expect(content[1]).toEqual({ type: 'image', mimeType: 'image/png', data: PNG.toString('base64') });
  });
});

describe('read_webpages', () => {
  test('gives what short and failed pages leave of the budget to the long ones', async () => {
    const { text, isError, _meta } = await readAll(['/english', '/missing', '/news', '/chinese'], {
      max_chars: 10_000,
    });
    expect(isError).toBeUndefined();
    expect(_meta.pages.map(({ title, error }) => title ?? error.code)).toEqual([
      'Handbook',
      'http_error',
      'Results',
      'Handbook',
    ]);
    expect(outside(text)).toContain('/missing\nhttp_error: ');
    expect(_meta.pages[2].nextStart).toBeNull();
    expect(inside(text).join('').length).toBeGreaterThan(7500);
    expect(inside(text).join('').length).toBeLessThanOrEqual(10_000);
  });

  test('keeps ten long pages within the default size', async () => {
    const { text, _meta } = await readAll(Array.from({ length: 10 }, (_, n) => `/chinese?${n}`));
    expect(_meta.pages.filter(({ nextStart }) => nextStart > 0)).toHaveLength(10);
    expectDefaultSize(text);
  });

  test('answers a query from each page, and takes its URLs as one string', async () => {
    const urls = `${site.origin}/english?a=1,2, ${site.origin}/news`;
    const { text } = await gateway.call('read_webpages', { urls, query: 'door code, quarterly figures' });
    expect(inside(text)).toEqual([expect.stringContaining('4711'), expect.stringContaining('quarterly')]);
  });

  test('fails when every page does, and for too few or too many URLs', async () => {
    expect((await readAll(['/missing', '/gone'])).text).toMatch(/^http_error: None of the pages.*\/gone\nhttp_error/s);
    for (const count of [0, 11])
      expect((await readAll(Array(count).fill('/news'))).text).toMatch(/^invalid_input: urls/);
  });
});

describe('the read command', () => {
  const run = (path, ...args) => runCommand(['read', site.origin + path, '--server', gateway.url, ...args]);

  test('prints a long page whole, or the passages for a query', async () => {
    expect((await run('/english')).stdout).toMatch(/^# Handbook.*Chapter 119/s);
    const { text, title } = JSON.parse((await run('/english', '--query', 'bicycles', '--json')).stdout);
    expect([title, text]).toEqual(['Handbook', expect.stringMatching(/^\[Handbook > Parking.*\n.*4711\.$/)]);
  });

  test('saves a picture', async () => {
    const folder = scratchFolder();
    const file = join(folder, 'dot.png');
    expect(await run('/dot.png', '--output', file)).toMatchObject({ code: 0 });
    expect(readFileSync(file)).toEqual(PNG);
    rmSync(folder, { recursive: true });
  });
});
