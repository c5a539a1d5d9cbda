// The web site, the intranet and the search engine of every workload, in a process of its own.
import { createServer } from 'node:http';
import {
  ASSETS,
  article,
  layout,
  MORE_ASSETS,
  REAL_PAGE_COUNT,
  realPages,
  SESSION,
  searchResults,
  shell,
} from './pages.mjs';

const HTML = 'text/html; charset=utf-8';
let corpus;

function pageWith(extra) {
  const parts = layout(article('\0') + extra).split('\0');
  const [head, body, tail] = parts.map((part) => Buffer.from(part));
  return (id) => [HTML, [head, id, body, id, tail]];
}

const page = pageWith('');
const json = (value) => ['application/json', [JSON.stringify(value)]];
const signedIn = (route) => (id, request) =>
  request.headers.cookie?.includes(`${SESSION.name}=${SESSION.value}`) ? route(id) : [HTML, ['Sign in'], 401];

/** By a path's first segment. Each gives the content type, the body in parts, and optionally a status. */
const ROUTES = {
  page,
  private: signedIn(page),
  portal: signedIn(pageWith(MORE_ASSETS)),
  app: signedIn((id) => [HTML, [shell(id)]]),
  data: signedIn((id) => json({ html: article(id) })),
  asset: (name) => ASSETS[name] && [ASSETS[name][0], [ASSETS[name][1]]],
  real(id) {
    corpus ??= realPages();
    // The comment makes the bytes distinct too, so that no cache by content helps.
    return [HTML, [corpus[id % REAL_PAGE_COUNT].html, `<!-- ${id} -->`]];
  },
  search: (_, { url, headers }) =>
    json(searchResults(`http://${headers.host}`, new URLSearchParams(url.split('?')[1]).get('q') ?? '')),
};

const server = createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  const [, name, id] = request.url.split(/[/?]/);
  const [type, parts, status = 200] = ROUTES[name]?.(id, request) ?? [HTML, ['Not found'], 404];
  response.writeHead(status, {
    'content-type': type,
    'content-length': parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0),
    ...(name === 'asset' && { 'cache-control': 'max-age=3600' }),
  });
  response.cork();
  for (const part of parts) response.write(part);
  response.end();
});
server.listen(Number(process.argv[2]), '127.0.0.1');
