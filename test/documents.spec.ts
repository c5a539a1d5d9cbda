import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  compoundFile,
  docx,
  drawn,
  drawnJapanese,
  pdf,
  pptx,
  shape,
  sheetRow,
  wordParagraph,
  xlsx,
} from '../bench/documents/writers.mjs';
import { startGateway } from './support/gateway.js';
import { article, reply, startSite } from './support/site.js';

const REPORT = pdf([drawn('Annual report', 50, 50)]);
const FILES = [
  ['report.pdf', REPORT, '## Page 1\n\nAnnual report'],
  ['japanese.pdf', pdf([drawnJapanese('経費の精算')]), '経費の精算'],
  ['policy.docx', docx(wordParagraph('Travel', '<w:pStyle w:val="Heading1"/>')), '# Travel'],
  ['costs.xlsx', xlsx({ Costs: sheetRow('Item', 'Sum') }), '## Costs\n\n| Item | Sum |'],
  ['plan.pptx', pptx([{ shapes: shape('title', 'Goals') }]), '## Slide 1: Goals'],
  ['staff.csv', 'Name;Room\nMüller;12', '| Müller | 12 |'],
  ['data.json', '{"open":true}', '{"open":true}'],
  ['notes.txt', 'Plain words', 'Plain words'],
];

let site;
let gateway;

const start = (env) => startGateway({ INTRANET_HOSTS: site.host, ...env });

function serve(name, body, headers = { 'content-type': 'application/octet-stream' }) {
  site.routes[`/${name}`] = reply(body, headers);
  return `${site.origin}/${name}`;
}

beforeAll(async () => {
  site = await startSite({ '/page': article('An ordinary page') });
  gateway = await start({ CONVERT_MEMORY_MB: '200', CONVERT_TIMEOUT_MS: '50000', READ_TIMEOUT_MS: '50000' });
});

afterAll(() => Promise.all([gateway.stop(), site.stop()]));

test.each(FILES)('reads %s without its type, also as an attachment', async (name, body, text) => {
  expect((await gateway.read(serve(name, body))).page).toContain(text);
  const headers = { 'content-type': 'application/x-download', 'content-disposition': `attachment; filename=${name}` };
  expect((await gateway.read(serve(`get-${name.replace('.', '-')}`, body, headers))).page).toContain(text);
});

test.each([
  ['scan.pdf', pdf(['']), /^no_content: .*no text layer/],
  ['locked.pdf', pdf([''], { locked: true }), /^unsupported_content: .*password-protected/],
  ['locked.xlsx', compoundFile('EncryptedPackage'), /^unsupported_content: .*password-protected/],
  ['old.doc', compoundFile('WordDocument'), /^unsupported_content: .*old binary Office format/],
  ['program.exe', Buffer.alloc(500), /^unsupported_content: .*binary file/],
])('refuses %s and names the cause', async (name, body, cause) => {
  expect(await gateway.read(serve(name, body))).toMatchObject({ isError: true, text: expect.stringMatching(cause) });
});

test('a document past the memory limit ends its worker and nothing else', async () => {
  const swollen = serve('swollen.pdf', pdf([Buffer.alloc(250 * 2 ** 20, ' ')]));
  expect((await gateway.read(swollen)).text).toMatch(/^too_large: .*200 MB of memory.*CONVERT_MEMORY_MB/);
  expect((await gateway.read(serve('after.pdf', REPORT))).page).toContain('Annual report');
});

/** Two hundred million instructions in a small file. */
const endless = () => pdf(Array(1000).fill('q Q '.repeat(100_000)));

test('a document past the time limit ends its worker and nothing else', async () => {
  const hasty = await start({ CONVERT_TIMEOUT_MS: '100' });
  onTestFinished(() => hasty.stop());
  expect((await hasty.read(serve('slow.pdf', endless()))).text).toMatch(/^timeout: .*0\.1 s.*CONVERT_TIMEOUT_MS/);
  expect((await hasty.read(`${site.origin}/page`)).page).toContain('quarterly figures');
});

test('slow documents hold up no ordinary page, and cancelling them frees their workers', async () => {
  const file = endless();
  const caller = new AbortController();
  let answered = 0;
  const slow = [1, 2, 3, 4, 5].map((n) =>
    gateway.call('read_webpage', { url: serve(`busy-${n}.pdf`, file) }, {}, { signal: caller.signal }).then(
      () => answered++,
      () => 'cancelled',
    ),
  );
  const fetched = () => site.requests.filter(({ url }) => url.startsWith('/busy')).length;
  await expect.poll(fetched, { timeout: 30_000 }).toBe(5);
  for (let n = 0; n < 10; n++) expect((await gateway.read(`${site.origin}/page?${n}`)).page).toContain('quarterly');
  expect(answered).toBe(0);
  caller.abort();
  await Promise.all(slow);
  expect((await gateway.read(serve('next.pdf', REPORT))).page).toContain('Annual report');
});
