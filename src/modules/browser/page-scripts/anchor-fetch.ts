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
  const shelves = `websearch-gateway-${Math.random()}-`;
  const running = new Map<number, { controller: AbortController; reply: Promise<Response> }>();

  function toBase64(bytes: Uint8Array & { toBase64?(): string }): string {
    if (bytes.toBase64) return bytes.toBase64();
    let text = '';
    for (let at = 0; at < bytes.length; at += 16_384) text += String.fromCharCode(...bytes.subarray(at, at + 16_384));
    return btoa(text);
  }

  async function partOf({ body }: Response): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    const reader = body?.getReader();
    while (reader && size < PART_BYTES) {
      const { value } = await reader.read();
      if (!value) break;
      size += value.length;
      chunks.push(value);
    }
    reader?.releaseLock();
    const bytes = new Uint8Array(size);
    for (const chunk of chunks.reverse()) {
      size -= chunk.length;
      bytes.set(chunk, size);
    }
    return bytes;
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
        const bytes = await partOf(reply);
        isLast = bytes.length < PART_BYTES;
        return { status: reply.status, headers: Object.fromEntries(reply.headers), base64: toBase64(bytes), isLast };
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
