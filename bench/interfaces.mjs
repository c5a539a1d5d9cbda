// npm run bench:interfaces -- [seconds]. Times one caller through each way in. docs/benchmark.md has the method.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { gateway, MAIN } from './gateway.mjs';
import { startDistantChrome } from './interfaces/distant-chrome.mjs';
import { CODE, FORMATS, replyFor, SIZES } from './interfaces/inputs.mjs';
import { overModernHttp, overStdio } from './mcp-client.mjs';
import { percentile } from './measure.mjs';
import { startProgram } from './processes.mjs';
import { chromium, figure, printHead, printRow, saveLogin, scratchFolder } from './setting.mjs';

const seconds = Number(process.argv[2] ?? 2);
const replies = new Map();
const site = createServer(({ url }, response) => {
  const [path] = url.split('?');
  if (!replies.has(path)) replies.set(path, replyFor(path));
  const { status, type, body } = replies.get(path);
  response.writeHead(status, { 'content-type': type }).end(body);
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${site.address().port}`;
const start = (more) => gateway.start({ origin, folder: scratchFolder(), chromium, ...more });
let lastId = 0;

/** The median time of `work`, after a warm-up of the same length. Its own result, if it is a number, is its time. */
async function medianOf(work) {
  const round = async () => {
    const times = [];
    for (const end = performance.now() + seconds * 1000; performance.now() < end; ) {
      const before = performance.now();
      times.push((await work()) ?? performance.now() - before);
    }
    return times;
  };
  await round();
  return percentile(await round(), 0.5);
}

async function timeReading(title, read, extension = 'html') {
  const cells = [];
  for (const size of Object.keys(SIZES)) {
    const ms = await medianOf(async () => {
      const text = await read(`${origin}/${size}.${extension}?${++lastId}`);
      if (!text.includes(CODE)) throw new Error(`${title} gave a wrong reply: ${text.slice(0, 200)}`);
    });
    cells.push(figure(ms));
  }
  printRow([title, ...cells]);
}

const reading = (call, more) => (url) => call('read_webpage', { url, max_chars: 1_000_000, ...more });
const command = (env) => async (url) => {
  const options = { env: { PATH: process.env.PATH, ...env }, cwd: scratchFolder(), maxBuffer: 2 ** 24 };
  return (await promisify(execFile)(process.execPath, [MAIN, 'read', url], options)).stdout;
};

async function timeBrowser(title, options) {
  const server = await start(options);
  const { call } = await server.connect();
  await timeReading(`Signed in, ${title}`, reading(call));
  await timeReading(`Rendered, ${title}`, reading(call, { render: 'always' }));
  await server.stop();
}

async function timeStartUp(title, options) {
  const ms = await medianOf(async () => {
    const before = performance.now();
    const server = await start(options);
    const ready = performance.now() - before;
    await server.stop();
    return ready;
  });
  printRow([title, figure(ms), '']);
}

printHead(['One caller', 'Small, ms', 'Large, ms'], 1);
const server = await start();
const { call } = await server.connect();
const bridge = await startProgram([MAIN, 'stdio', `127.0.0.1:${server.port}`], { cwd: scratchFolder() });
await timeReading('MCP, 2025 era', reading(call));
await timeReading('MCP, 2026 era', reading(overModernHttp(server.port)));
await timeReading('`stdio`', reading(await overStdio(bridge.child)));
await timeReading('`read`, with a gateway running', command({ PORT: server.port }));
await timeReading('`read`, in-process', command({ PORT: 0, INTRANET_HOSTS: new URL(origin).host }));
await timeReading('Passages', reading(call, { query: 'What is the calibration code?', max_chars: undefined }));
for (const format of Object.keys(FORMATS).slice(1)) await timeReading(format.toUpperCase(), reading(call), format);
await Promise.all([bridge.stop(), server.stop()]);

await timeBrowser('own browser', { login: saveLogin(scratchFolder()) });
const chrome = await startDistantChrome(await chromium(), scratchFolder(), 20);
await timeBrowser('`cdp` 20 ms away', { settings: { CDP_ENDPOINT: chrome.endpoint } });
await chrome.stop();
await timeStartUp('Start-up, until it serves');
process.exit();
