// What the origin serves. Each page holds a code made from its id, by which a reply proves that it is that page.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const SESSION = { name: 'session', value: 'signed-in' };
export const REAL_PAGE_COUNT = 100;

export const codeOf = (id) => `K${id}Z`;

const WORDS = (
  'pump valve pressure the of gauge inspect before and after each shift, record any drift in a log so that ' +
  'engineers can compare readings with last quarter while seals filters bearings are replaced on schedule'
).split(' ');

const repeat = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join('\n');
export const prose = (seed, length) =>
  Array.from({ length }, (_, i) => WORDS[(seed * 7 + i * i + i) % WORDS.length]).join(' ');
const links = (count) =>
  `<ul>${repeat(count, (i) => `<li class="menu-item"><a href="/topic/${i}">${prose(i, 3)}</a></li>`)}</ul>`;

const section = (n) => `<section><h2>Step ${n}: ${prose(n, 4)}</h2>
${repeat(4, (i) => `<p>${prose(n + i, 45)}. <a href="/topic/${i}">${prose(i, 2)}</a> <strong>${prose(n, 2)}</strong> ${prose(n * i, 30)}.</p>`)}
<ul>${repeat(3, (i) => `<li>${prose(n + i, 8)}</li>`)}</ul>
<table><tr><th>Part</th><th>Limit</th></tr>${repeat(3, (i) => `<tr><td>${prose(n + i, 2)}</td><td>${n * i}</td></tr>`)}</table></section>`;

const SECTIONS = repeat(31, section);
const [MENU, RELATED] = [links(120), links(60)];

export const article = (id) =>
  `<article><h1>Unit ${id} handbook</h1>${SECTIONS}<p>The calibration code of this unit is ${codeOf(id)}.</p></article>`;

export const layout = (main) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Handbook</title>
<link rel="stylesheet" href="/asset/site.css"><script src="/asset/site.js"></script></head>
<body><header><img src="/asset/logo.svg" alt=""><nav>${MENU}</nav></header>
<main>${main}</main><aside>${RELATED}</aside><footer>All rights reserved</footer></body></html>`;

/** Brings a page's three subresources to fifteen: five style sheets, five scripts and five pictures. */
export const MORE_ASSETS = repeat(
  4,
  (n) =>
    `<link rel="stylesheet" href="/asset/site.css?${n}"><script src="/asset/site.js?${n}"></script><img src="/asset/logo.svg?${n}" alt="">`,
);

export const shell = (id) => `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Handbook</title>
<link rel="stylesheet" href="/asset/site.css"></head><body><main id="root"></main>
<script src="/asset/app.js" data-id="${id}"></script></body></html>`;

export const ASSETS = {
  'site.css': ['text/css', repeat(200, (i) => `.block-${i} { margin: ${i}px }`)],
  'site.js': ['text/javascript', 'document.documentElement.className = "js";'],
  'logo.svg': ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'],
  'app.js': [
    'text/javascript',
    'fetch("/data/" + document.currentScript.dataset.id).then((r) => r.json()).then((d) => { root.innerHTML = d.html; });',
  ],
};

/** SearXNG's JSON. The query ends in the id, and result n links to the page with the id `<id>n<n>`. */
export function searchResults(origin, query) {
  const results = Array.from({ length: 10 }, (_, rank) => ({
    url: `${origin}/page/${query.split(' ').at(-1)}n${rank}`,
    title: `${query}, part ${rank}`,
    content: `About the ${query}: ${prose(rank, 25)}.`,
    engine: 'local',
    score: 1 / (rank + 1),
  }));
  return {
    query,
    number_of_results: 10,
    results,
    answers: [],
    infoboxes: [],
    suggestions: [],
    unresponsive_engines: [],
  };
}

/** An even sample of the labelled pages in CORPUS_DIR, each with words that its main text holds. */
export function realPages() {
  const folder = join(process.env.CORPUS_DIR, 'pages');
  const labels = readFileSync(join(folder, 'labels.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const usable = labels.filter(({ expected }) => expected?.match(/[a-z]{6,}/g)?.length >= 20);
  return Array.from({ length: REAL_PAGE_COUNT }, (_, index) => {
    const { id, expected } = usable[Math.floor((index * usable.length) / REAL_PAGE_COUNT)];
    const words = expected.match(/[a-z]{6,}/g);
    return {
      html: gunzipSync(readFileSync(join(folder, 'html', `${id}.html.gz`))),
      words: Array.from({ length: 8 }, (_, i) => words[Math.floor((i * words.length) / 8)]),
    };
  });
}
