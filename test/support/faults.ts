import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { docx, wordParagraph } from '../../bench/documents/writers.mjs';
import { commandsOf, megabytesOf } from '../../bench/processes.mjs';
import { startIntranet } from './intranet.js';
import { startLoad } from './load.js';
import { startSignedIn } from './modes.js';
import { article, reply, startSite } from './site.js';
import { eventually } from './waiting.js';

const NO_DNS = `--import=${new URL('./local-dns.mjs', import.meta.url)}`;
const PUBLIC = 'http://news.test';

export const idOf = ({ url }) => url.split('?')[1];
const textOf = (id) => `The code of this page is K${id}Z. ${'Every team confirms its part a week ahead. '.repeat(6)}`;
const pageOf = (request) => article('Plan', textOf(idOf(request)));
const answering = (body, headers) => (request, response) => reply(body(request), headers)(request, response);
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));

/** The code of a failure, or `ok`. */
export const outcomeOf = ({ isError, text }) => (isError ? text.split(':')[0] : 'ok');

/**
 * A signed-in gateway, with the same routes on an intranet and on a public site. Each page holds a code made from its
 * query, by which a reply proves that it is that page. Needs Linux's `/proc`.
 */
export async function startScene({ mode = 'storagestate', env = {}, routes: more = {}, chrome } = {}) {
  const open = new Set();
  const routes = {
    '/page': answering(pageOf),
    '/app': answering(
      (request) => `<body><script>document.body.innerHTML = ${JSON.stringify(pageOf(request))}</script>`,
    ),
    '/file.docx': answering((request) => docx(wordParagraph(textOf(idOf(request)))), {
      'content-type': 'application/zip',
    }),
    '/stall': () => {},
    ...more,
  };
  // The public site is its own proxy, so that nothing stands between a fault and the gateway.
  const [intranet, news] = [await startIntranet(routes), await startSite(routes)];
  for (const { server } of [intranet.wiki, news]) {
    server.prependListener('request', (_request, response) =>
      open.add(response.on('close', () => open.delete(response))),
    );
  }
  const usual = { HTTPS_PROXY: news.origin, RATE_LIMIT_MAX_REQUESTS: 0, READ_TIMEOUT_MS: 50_000, NODE_OPTIONS: NO_DNS };
  const setup = await startSignedIn(mode, intranet.signIn(), { ...intranet.env, ...usual, ...env }, chrome);
  const { pid } = setup.gateway.child;
  const seen = new Set();
  let lastId = 0;

  const scene = {
    setup,
    routes,
    gateway: setup.gateway,
    /** The origins' replies that have neither ended nor been hung up on. */
    open,
    origins: { anonymous: PUBLIC, 'signed in': intranet.wiki.origin },
    url: (lane, path) => `${scene.origins[lane]}${path}?${++lastId}`,

    /** The gateway's processes whose command line matches. */
    processes(pattern) {
      const all = commandsOf(pid);
      for (const each of all) seen.add(each.pid);
      return all.filter(({ command }) => pattern.test(command)).map((each) => each.pid);
    },

    kill(pids) {
      for (const victim of pids.filter(isRunning)) process.kill(victim, 'SIGKILL');
    },

    /** Resolves with the outcome. Throws if the reply is another page's. */
    async read(lane, path = '/page', headers = undefined) {
      const url = scene.url(lane, path);
      const result = await scene.gateway.call('read_webpage', { url }, headers);
      if (!result.isError) expect(result.page).toContain(`K${idOf({ url })}Z`);
      return outcomeOf(result);
    },

    /** Each reader is a lane, a path, and the failures that it may meet. `finish` checks that it met no other. */
    load(readers = [['anonymous'], ['signed in']], headers = undefined) {
      const load = startLoad(
        readers.map(([lane, path, ...failures]) => async () => {
          await sleep(20);
          expect(['ok', ...failures]).toContain(await scene.read(lane, path, headers));
        }),
      );
      return { ...load, finish: async () => expect((await load.stop()).failures).toEqual([]) };
    },

    recovers: (lane, path) => eventually(async () => expect(await scene.read(lane, path)).toBe('ok')),
    holds: (count) => eventually(() => expect([...open].filter(({ req }) => /stall/.test(req.url)).length).toBe(count)),
    isQuiet: () => eventually(() => expect([...open].map(({ req }) => req.url)).toEqual([])),

    /** The most memory, in MiB, that the gateway and its browser use while `work` runs. Conversion has its own limit. */
    async peakDuring(work) {
      let peak = 0;
      const converting = () =>
        commandsOf(pid)
          .filter(({ command }) => command.includes('process.worker'))
          .reduce((sum, worker) => sum + megabytesOf(worker.pid), 0);
      const sample = () => (peak = Math.max(peak, megabytesOf(pid) - converting()));
      const timer = setInterval(sample, 200);
      await work().finally(() => clearInterval(timer));
      return sample();
    },

    /** Checks that the gateway logged no error, ends in good order, and leaves no process behind. */
    async stop() {
      scene.processes(/./);
      await setup.stop();
      await Promise.all([intranet.stop(), news.stop()]);
      expect(await scene.gateway.exited).toBe(0);
      expect(scene.gateway.logs().filter(({ level }) => level === 'error')).toEqual([]);
      await eventually(() => expect([...seen].filter(isRunning)).toEqual([]));
    },
  };
  return scene;
}
