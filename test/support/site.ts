import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';

/**
 * A web site on loopback. `routes` maps a path to an HTML string or to a `(request, response)` handler;
 * `*` catches the rest. `requests` records what arrived.
 */
export async function startSite(routes = {}, { tls, port: chosen = 0 } = {}) {
  const requests = [];
  const handle = (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    const route = routes[new URL(request.url, 'http://site').pathname] ?? routes['*'];
    if (typeof route === 'function') return route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(route ?? '<h1>Not found</h1>');
  };
  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  await once(server.listen(chosen, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    server,
    routes,
    requests,
    port,
    host: `127.0.0.1:${port}`,
    origin: `http${tls ? 's' : ''}://127.0.0.1:${port}`,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export const reply =
  (body, headers = {}, status = 200) =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);

export const redirect = (location, headers = {}) => reply('', { location, ...headers }, 302);

export const article = (
  title,
  text = 'The quarterly figures are in, and they are better than anyone had planned for.',
) =>
  `<!doctype html><html lang="en"><head><title>${title}</title></head><body>
<nav><a href="/">Home</a> <a href="/about">About us</a></nav>
<main><article><h1>${title}</h1><p>${text}</p></article></main>
<footer>All rights reserved</footer></body></html>`;
