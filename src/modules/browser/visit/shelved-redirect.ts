import { VISIBLE_ASCII } from '../../../common/net/visible-ascii.js';
import type { CdpSession } from '../cdp/session.js';

/** Reads the target of the redirect that an anchor has put into the cache named `shelf`, and deletes that cache. */
export async function takeRedirect(
  session: CdpSession,
  securityOrigin: string,
  shelf: string,
): Promise<{ location: string } | undefined> {
  const { caches } = await session.send('CacheStorage.requestCacheNames', { securityOrigin });
  const cacheId = caches.find(({ cacheName }) => cacheName === shelf)?.cacheId;
  if (!cacheId) return undefined;
  const { cacheDataEntries } = await session
    .send('CacheStorage.requestEntries', { cacheId })
    .finally(() => session.tell('CacheStorage.deleteCache', { cacheId }));
  const location = cacheDataEntries[0]?.responseHeaders.find(({ name }) => name.toLowerCase() === 'location')?.value;
  // Other bytes, or a repeated header, might not come through as they were sent.
  return location && VISIBLE_ASCII.test(location) ? { location } : undefined;
}
