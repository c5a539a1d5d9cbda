import { afterAll, beforeAll, expect, test } from 'vitest';
import { observe } from '../src/modules/browser/page-scripts/observe.js';
import { invocation } from '../src/modules/browser/page-scripts/page-state.js';
import { watch } from '../src/modules/browser/page-scripts/watch.js';
import { startChrome } from './support/chrome.js';
import { startSite } from './support/site.js';
import { eventually } from './support/waiting.js';

let chrome;
let site;

beforeAll(async () => {
  [chrome, site] = await Promise.all([startChrome(), startSite()]);
});

afterAll(() => Promise.all([chrome.stop(), site.stop()]));

/** Shows `html`, and gives `check` the means to look at it as the gateway does. */
const showing = (html, check) =>
  chrome.use(async (context) => {
    site.routes['/'] = `<body>${html}`;
    const page = await context.newPage();
    await page.addInitScript(invocation(watch));
    await page.goto(site.origin);
    await check(() => page.evaluate(invocation(observe)), page).finally(() => page.close());
  });

const inShadow = (html) =>
  `<div id="host"></div><script>window.root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '${html}'</script>`;
const SENTENCE = '<p><b>Loading</b> the truck takes two people and about half an hour.</p>';

test.each([
  ['hidden text', '<p hidden>one</p><p style="visibility:hidden">two</p><noscript>three</noscript>', { length: 0 }],
  [
    'display: contents',
    '<p style="display:contents">shown</p><p hidden><b style="display:contents">no</b></p>',
    { length: 5 },
  ],
  ['links', '<a href="/"><b>menu</b></a> <p>some    text</p>', { length: 13, prose: 9 }],
  ['a shadow tree', inShadow('<style>p { margin: 0 }</style><p>inside</p>'), { length: 6 }],
  ['a notice', '<h1>Plans</h1><p>Loading <b>plans</b>…</p>', { loading: true }],
  ['a notice in a shadow tree', inShadow('<p>Loading…</p>'), { loading: true }],
  ['a sentence that begins like one', SENTENCE, { loading: false }],
  ['that sentence in a shadow tree', inShadow(SENTENCE), { loading: false }],
])('a look at %s', (_, html, expected) => showing(html, async (look) => expect(await look()).toMatchObject(expected)));

test('stillness counts from the last change, also in a shadow tree', () =>
  showing(inShadow('<p>before</p>'), async (look, page) => {
    await eventually(async () => expect((await look()).stillMs).toBeGreaterThan(200));
    const changedAt = Date.now();
    await page.evaluate(`root.firstChild.className = 'after'`);
    expect((await look()).stillMs).toBeLessThanOrEqual(Date.now() - changedAt + 1);
  }));

test('a timer that keeps being set from a promise is taken for a clock', () =>
  showing('<script>(async () => { for (;;) await new Promise((tick) => setTimeout(tick, 50)) })()</script>', (look) =>
    eventually(async () => expect(await look()).toMatchObject({ ticking: true, soonestTimer: null })),
  ));
