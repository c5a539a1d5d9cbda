// The intranet, the search engine and, as the gateway's proxy, the public sites of the soak. It forwards nothing.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { docx, wordParagraph } from '../documents/writers.mjs';
import { codeOf, SESSION, searchResults } from '../pages.mjs';

const HTML = { 'content-type': 'text/html; charset=utf-8' };
const PROSE = `<p>${'Record any drift of the gauge in the log after each shift. '.repeat(10)}</p>`.repeat(6);

const article = (id) => `<h1>Unit ${id}</h1>${PROSE}<p>The calibration code of this unit is ${codeOf(id)}.</p>`;
const page = (id) => `<!doctype html><title>Unit ${id}</title><main>${article(id)}</main>`;

/** By a path's first segment. Each gives a status, headers and a body, or nothing to stall. */
const ROUTES = {
  page: (id) => [200, HTML, page(id)],
  gzip: (id) => [200, { ...HTML, 'content-encoding': 'gzip' }, gzipSync(page(id))],
  private: (id, { headers }) =>
    headers.cookie?.includes(`${SESSION.name}=${SESSION.value}`) ? ROUTES.page(id) : [401, HTML, 'Sign in'],
  app: (id) => [200, HTML, `<title>App</title><main id="root"></main><script src="/script/${id}"></script>`],
  script: (id) => [200, { 'content-type': 'text/javascript' }, `root.innerHTML = ${JSON.stringify(article(id))}`],
  docx: (id) => [200, {}, docx(wordParagraph(`The code is ${codeOf(id)}.`))],
  loop: (id) => [302, { location: `/loop/${id}` }, ''],
  reset: (_id, { socket }) => void socket.destroy(),
  stall() {},
  search(_id, { url, headers }) {
    const results = searchResults(`http://${headers.host}`, new URLSearchParams(url.split('?')[1]).get('q') ?? '');
    return [200, { 'content-type': 'application/json' }, JSON.stringify(results)];
  },
  missing: () => [404, HTML, '<h1>Not found</h1>'],
};

/** Emits `stall ID` when a request that it will never answer has arrived. */
export async function startOrigin() {
  const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
    const [, name, id] = new URL(request.url, 'http://origin').pathname.split('/');
    const [status, headers, body] = (ROUTES[name] ?? ROUTES.missing)(id, request) ?? [];
    if (status) response.writeHead(status, headers).end(body);
    else server.emit(`${name} ${id}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(server.setMaxListeners(0), { url: `http://127.0.0.1:${server.address().port}` });
}
