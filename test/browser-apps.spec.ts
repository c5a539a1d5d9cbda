import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { docx, drawn, pdf, wordParagraph } from '../bench/documents/writers.mjs';
import { startGateway } from './support/gateway.js';
import { startIntranet } from './support/intranet.js';
import { startSignedIn } from './support/modes.js';
import { SECRET, scriptedRoutes } from './support/scripted-pages.js';
import { article, redirect, reply, startSite } from './support/site.js';

let intranet;
let files;
let setup;

beforeAll(async () => {
  [intranet, files] = await Promise.all([startIntranet(scriptedRoutes()), startSite(scriptedRoutes())]);
  const INTRANET_HOSTS = `${intranet.wiki.host},localhost:${files.port}`;
  const env = { ...intranet.env, INTRANET_HOSTS, READ_TIMEOUT_MS: 50_000 };
  setup = await startSignedIn('storagestate', intranet.signIn(), env);
});

afterAll(() => Promise.all([setup.stop(), intranet.stop(), files.stop()]));

let pages = 0;

/** Reads a new page of the wiki. */
async function textOf(route, args) {
  const path = `/app${++pages}`;
  intranet.routes[path] = route;
  return (await setup.read(intranet.wiki.origin + path, args)).text;
}

const app = (script, shown = '') => `<title>App</title><div id="app">${shown}</div><script>${script}</script>`;

test.each([
  [401, 'Your session has expired.', /^login_required: /],
  [401, 'Loading…', /^login_required: /],
  [401, '', /^login_required: /],
  [500, 'Something went wrong.', /^http_error: .*500/],
  [404, 'Page not found', /^http_error: .*404/],
  [401, 'The canteen opens at noon.', /The canteen opens at noon/],
])('an app whose data is answered with %i, and that shows %j', async (status, shown, expected) => {
  intranet.routes['/refused'] = reply('{}', {}, status);
  expect(await textOf(app(`fetch('/refused').then(() => { app.textContent = '${shown}' })`))).toMatch(expected);
});

test('a page whose script leads somewhere that is refused is not content', async () => {
  const notice = '<p>One moment, you are being taken to your organisation.</p>';
  const post = `const form = Object.assign(document.createElement('form'), { method: 'post', action: 'http://idp.test/' });
    document.body.appendChild(form).submit()`;
  expect(await textOf(app(post, notice))).toMatch(/^login_required: .*idp\.test.*SSO_HOSTS/);
  expect(await textOf(app(`location = '${files.origin}/'`, notice))).toMatch(/^url_blocked: .*INTRANET_HOSTS/);
});

test.each(['auto', 'never'])('a refresh to the sign-in host uses its state once (render: %s)', async (render) => {
  const used = new Set();
  let sent = 0;
  intranet.sso.routes['/once'] = ({ url }, response) => redirect(intranet.wiki.origin + url)(null, response);
  intranet.routes['/once'] = ({ url }, response) => {
    (used.has(url) ? reply('This state has been used.', {}, 400) : redirect(`/app${pages}`))(null, response);
    used.add(url);
  };
  const page = (request, response) => {
    const refresh = `<meta http-equiv="refresh" content="0;url=${intranet.sso.origin}/once?state=${++sent}">`;
    reply(used.size > 0 ? article('Signed in') : refresh)(request, response);
  };
  expect(await textOf(page, { render })).toContain('quarterly');
});

test('an app that signs in by script and keeps its token in sessionStorage is read by several at once', async () => {
  intranet.sso.routes['/token'] = redirect(`${intranet.wiki.origin}/spa#token`);
  intranet.routes['/spa'] = app(`
    if (location.hash === '#token') history.replaceState(null, '', sessionStorage.token = sessionStorage.back);
    if (sessionStorage.token) app.textContent = 'This is the text of ' + location.search;
    else [sessionStorage.back, location.href] = [location.href, '${intranet.sso.origin}/token']`);
  const check = async (query) =>
    expect((await setup.read(`${intranet.wiki.origin}/spa${query}`)).text).toContain(`text of ${query}`);
  await Promise.all(['?a', '?b', '?c'].map(check));
});

test('a redirect to a hash route shows that route', async () => {
  expect(await textOf(redirect('/routed#/plans/launch'))).toContain(SECRET);
});

test('without a browser, the start page does not pass for a hash route', async () => {
  const gateway = await startGateway({ INTRANET_HOSTS: files.host, BROWSER_PATH: process.execPath });
  onTestFinished(gateway.stop);
  expect((await gateway.read(`${files.origin}/routed#/plans/launch`)).text).toMatch(/^browser_unavailable: /);
});

test('attachments on another listed host are read, and that host gets none of the wiki’s cookies', async () => {
  const attachment = { 'content-type': 'application/octet-stream', 'content-disposition': 'attachment' };
  files.routes['/a.pdf'] = reply(pdf([drawn(SECRET, 50, 50)]), attachment);
  files.routes['/a.docx'] = reply(docx(wordParagraph(SECRET)), attachment);
  for (const name of ['a.pdf', 'a.docx']) {
    expect(await textOf(redirect(`http://localhost:${files.port}/${name}`))).toContain(SECRET);
  }
  expect(files.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
});

test('an app laid out in one fixed box is not taken for a consent overlay', async () => {
  const box = `<div style="position:fixed;inset:0"><h2>Parcel tracking</h2><p>${SECRET}</p><button>Print</button></div>`;
  expect(await textOf(app(`app.innerHTML = '${box}'`))).toContain(SECRET);
});

test('an app renews its token in a hidden frame of another site, which gets its own cookie', async () => {
  const other = `http://localhost:${files.port}`;
  files.routes['/enter'] = reply(article('Entered'), { 'set-cookie': 'idp=1; SameSite=None; Secure; Path=/' });
  files.routes['/silent'] = ({ headers }, response) =>
    reply(`<script>parent.postMessage('The frame was sent ${headers.cookie}.', '*')</script>`)(null, response);
  await setup.read(`${other}/enter`);
  const page = `${app('onmessage = ({ data }) => { app.textContent = data }')}<iframe hidden src="${other}/silent"></iframe>`;
  expect(await textOf(page)).toContain('sent idp=1.');
});

test('an edit shows when an app takes its data from another listed host', async () => {
  const page = app(
    `fetch('http://localhost:${files.port}/edited').then(async (data) => { app.textContent = await data.text() })`,
  );
  for (const version of ['The first version.', 'The second version.']) {
    files.routes['/edited'] = reply(version, { 'access-control-allow-origin': '*', 'cache-control': 'max-age=999' });
    expect(await textOf(page)).toContain(version);
  }
  expect(files.requests.map(({ method }) => method)).not.toContain('OPTIONS');
});

test.each(['requestIdleCallback(show)', 'app.animate({ opacity: [0, 1] }, 200).finished.then(show)'])(
  'content that waits for %s is read',
  async (wait) => {
    expect(await textOf(app(`const show = () => { app.textContent = '${SECRET}' }; ${wait}`))).toContain(SECRET);
  },
);

const SHOW = `const show = () => { app.textContent = '${SECRET}' }`;
const INTRODUCTION = `<p>${'Welcome to the handbook, where every team keeps its plans. '.repeat(5)}</p>`;

test.each([
  [
    'an animation',
    `app.style.animation = 'fade 0.6s'; app.onanimationend = ({ animationName }) => animationName === 'fade' && show()`,
  ],
  [
    'a transition',
    `app.ontransitionend = show; requestAnimationFrame(() => requestAnimationFrame(() => { app.style.width = '50%' }))`,
  ],
  [
    'two in turn',
    `app.style.animation = 'fade 1s'; app.onanimationend = () => setTimeout(() => { app.style.width = '50%' }); document.ontransitionend = show`,
  ],
])('content that waits for the end of %s is read', async (_, wait) => {
  const style = '<style>#app { width: 100%; transition: width 0.3s } @keyframes fade { from { color: white } }</style>';
  expect(await textOf(style + app(`${SHOW}; ${wait}`), { render: 'always' })).toContain(SECRET);
});

test.each([
  [
    'in slices, as React does',
    `const { port1, port2 } = new MessageChannel(); let left = 60;
    port1.onmessage = () => { compute(5); left-- ? port2.postMessage(0) : show() }; port2.postMessage(0)`,
  ],
  ['at length before a frame', 'setTimeout(() => { compute(200); requestAnimationFrame(show) })'],
])('a page that already shows text is waited for while it computes %s', async (_, work) => {
  const compute = 'const compute = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); }';
  expect(await textOf(INTRODUCTION + app(`${SHOW}; ${compute}; ${work}`), { render: 'always' })).toContain(SECRET);
});

test('a spinner is waited for while its page polls from a promise', async () => {
  const poll = 'for (let round = 0; round < 5; round++) await new Promise((resolve) => setTimeout(resolve, 400))';
  expect(await textOf(app(`${SHOW}; (async () => { ${poll}; show() })()`, 'Loading…'))).toContain(SECRET);
});

test('routes of one app that are read in turn each show their own text, and share no sessionStorage', async () => {
  intranet.routes['/routes'] = app(`app.textContent = 'This is ' + location.hash + ' after ' + sessionStorage.last;
    sessionStorage.last = location.hash`);
  for (const route of ['#/a', '#/b', '#/b', '#/a']) {
    expect((await setup.read(`${intranet.wiki.origin}/routes${route}`)).text).toContain(`${route} after undefined`);
  }
});
