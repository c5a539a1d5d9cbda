import { codeOf, REAL_PAGE_COUNT, realPages } from './pages.mjs';
import { fetcherMcp } from './rivals/fetcher-mcp.mjs';
import { mcpSearxng } from './rivals/mcp-searxng.mjs';
import { playwrightMcp, playwrightMcpDefault } from './rivals/playwright-mcp.mjs';

let corpus;

const readsPage = (kind) => ({
  call: (caller, id, origin) => caller.read(`${origin}/${kind}/${id}`),
  isRight: (text, id) => text.includes(codeOf(id)),
});

const queryOf = (id) => `calibration code unit ${id}`;

/** `call` makes one call, for an id that is never used again, and `isRight` checks its reply. */
export const WORKLOADS = {
  'signed-in': {
    title: 'Signed-in page, 3 subresources',
    login: true,
    rivals: [playwrightMcp],
    ...readsPage('private'),
  },
  'signed-in-15': {
    title: 'Signed-in page, 15 subresources',
    login: true,
    rivals: [playwrightMcp],
    ...readsPage('portal'),
  },
  anonymous: {
    title: 'Anonymous 100 KB page',
    rivals: [mcpSearxng, fetcherMcp],
    ...readsPage('page'),
  },
  real: {
    title: 'Anonymous real pages',
    needs: 'CORPUS_DIR',
    // Pages differ widely in cost, so every contender reads whole passes over the same ones.
    pass: REAL_PAGE_COUNT,
    rivals: [mcpSearxng],
    call: (caller, id, origin) => caller.read(`${origin}/real/${id}`, { render: 'never' }),
    isRight(text, id) {
      corpus ??= realPages();
      return corpus[id % REAL_PAGE_COUNT].words.filter((word) => text.includes(word)).length >= 4;
    },
  },
  rendered: {
    title: 'Script-rendered page',
    login: true,
    rivals: [playwrightMcp, playwrightMcpDefault],
    ...readsPage('app'),
  },
  search: {
    title: 'Search',
    rivals: [mcpSearxng],
    call: (caller, id) => caller.search(queryOf(id)),
    isRight: (text, id) => [0, 9].every((rank) => text.includes(`/page/${id}n${rank}`)),
  },
  'search-read': {
    title: 'Search, then read three',
    rivals: [mcpSearxng],
    call: (caller, id) => caller.searchAndRead(queryOf(id)),
    isRight: (text, id) => [0, 1, 2].every((rank) => text.includes(codeOf(`${id}n${rank}`))),
  },
};
