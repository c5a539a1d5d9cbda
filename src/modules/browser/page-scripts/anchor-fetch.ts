export type AnchorAnswer =
  | { status: number; headers: Record<string, string>; base64: string; isLast: boolean }
  /** A redirect, which lies in the cache of this name. */
  | { shelf: string }
  | { fault: true };

export interface AnchorApi {
  /** Answers with the first part of the body. The rest is read only as it is asked for, so the gateway sets the limits. */
  get(id: number, url: string, headers: Record<string, string>): Promise<AnchorAnswer>;
  next(id: number): Promise<AnchorAnswer>;
  abort(id: number): void;
}

/** Gives an anchor tab the means to fetch from its own origin, with the browser's cookies, network and sign-in. */
export function installAnchor(): void {
  const PART_BYTES = 524_288;
  /** Fresh memory for each page would be a tenth of the tab's work. */
  const spareBuffers: ArrayBuffer[] = [];
  const shelves = `websearch-gateway-${Math.random()}-`;
  const running = new Map<number, { controller: AbortController; reply: Promise<Response> }>();

  function toBase64(bytes: Uint8Array & { toBase64?(): string }): string {
    if (bytes.toBase64) return bytes.toBase64();
    let text = '';
    for (let at = 0; at < bytes.length; at += 16_384) text += String.fromCharCode(...bytes.subarray(at, at + 16_384));
    return btoa(text);
  }

  async function partOf({ body }: Response): Promise<{ base64: string; isLast: boolean }> {
    if (!body) return { base64: '', isLast: true };
    const reader = body.getReader({ mode: 'byob' });
    let buffer = spareBuffers.pop() ?? new ArrayBuffer(PART_BYTES);
    let [size, isLast] = [0, false];
    while (!isLast && size < PART_BYTES) {
      const { value, done } = await reader.read(new Uint8Array(buffer, size));
      if (!value) throw new Error('The reply was cancelled.');
      [buffer, size, isLast] = [value.buffer, size + value.length, done];
    }
    reader.releaseLock();
    if (spareBuffers.length < 4) spareBuffers.push(buffer);
    return { base64: toBase64(new Uint8Array(buffer, 0, size)), isLast };
  }

  /** A script may not see a redirect's target, but DevTools can once it is in a cache. Plain http has no caches. */
  async function shelve(id: number, redirect: Response): Promise<AnchorAnswer> {
    if (!isSecureContext) return { fault: true };
    const shelf = shelves + id;
    const cache = await caches.open(shelf);
    // If the site's storage is full, the shelf is found empty, and is still taken away.
    await cache.put(`/${shelf}`, redirect).catch(() => {});
    return { shelf };
  }

  const anchor: AnchorApi = {
    get(id, url, headers) {
      const controller = new AbortController();
      // Redirects are not followed here, where the policy could not see them.
      const reply = fetch(url, {
        headers,
        signal: controller.signal,
        mode: 'same-origin',
        redirect: 'manual',
        cache: 'no-store',
        referrerPolicy: 'no-referrer',
      });
      running.set(id, { controller, reply });
      return anchor.next(id);
    },
    async next(id) {
      let isLast = true;
      try {
        const reply = await running.get(id)?.reply;
        if (!reply) return { fault: true };
        if (reply.type === 'opaqueredirect') return await shelve(id, reply);
        const part = await partOf(reply);
        isLast = part.isLast;
        return { status: reply.status, headers: Object.fromEntries(reply.headers), ...part };
      } catch {
        return { fault: true };
      } finally {
        if (isLast) running.delete(id);
      }
    },
    abort(id) {
      running.get(id)?.controller.abort();
      running.delete(id);
      if (isSecureContext) caches.delete(shelves + id);
    },
  };
  Object.assign(window, { anchor });
}
