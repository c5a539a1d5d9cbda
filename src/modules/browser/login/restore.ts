import type { BrowserContext } from '../browser-context.js';
import { withPlaywright } from '../cdp/playwright-bridge.js';
import { invocation } from '../page-scripts/page-state.js';
import { replaceLocalStorage } from '../page-scripts/replace-local-storage.js';
import { type StorageState, toBrowserCookie, unusableLogin } from './storage-state.js';

type Origins = StorageState['origins'];

const EMPTY_PAGE = { responseCode: 200, responseHeaders: [{ name: 'content-type', value: 'text/html' }], body: '' };

const hasOnlyLocalStorage = ({ origin, localStorage, ...rest }: Origins[number]) =>
  Object.values(rest).flat().length === 0;

/** Shows a tab an empty page of each origin. No request leaves the browser. */
async function restoreLocalStorage(context: BrowserContext, origins: Origins): Promise<void> {
  const tab = await context.openTab('capture');
  tab.guard = (session, { requestId }) => session.tell('Fetch.fulfillRequest', { requestId, ...EMPTY_PAGE });
  try {
    for (const saved of origins) {
      const { origin } = new URL(saved.origin);
      await tab.session.send('Page.navigate', { url: origin });
      // A profile may hold an earlier login's tokens there.
      await tab.session.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb,service_workers' });
      await tab.session.evaluate(invocation(replaceLocalStorage, saved.localStorage));
    }
  } finally {
    tab.close();
  }
}

/** Playwright is slow to load, so it is left what has a format of its own, such as IndexedDB. */
async function restoreOrigins(context: BrowserContext, origins: Origins): Promise<void> {
  if (origins.every(hasOnlyLocalStorage)) return restoreLocalStorage(context, origins);
  const { browser, id } = context.options;
  await withPlaywright(browser, id, (lent) => lent.setStorageState({ cookies: [], origins }));
}

/** Puts a saved login into a context. */
export async function restore(context: BrowserContext, { cookies, origins }: StorageState): Promise<void> {
  const { browser, id } = context.options;
  // The cause is left out, as it may quote the login.
  const refused = (what: string) => () => {
    throw browser.goneBecause ?? unusableLogin(`holds ${what} that the browser refuses`);
  };
  if (origins.length > 0) await restoreOrigins(context, origins).catch(refused('stored data'));
  await browser
    .send('Storage.setCookies', { browserContextId: id, cookies: cookies.map(toBrowserCookie) })
    .catch(refused('a cookie'));
}
