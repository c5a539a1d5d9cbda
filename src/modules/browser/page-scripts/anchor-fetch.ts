export type AnchorAnswer =
  | { status: number; headers: Record<string, string>; base64: string; isLast: boolean }
  /** A redirect, which lies in the cache of this name. */
  | { shelf: string }
  | { tooLarge: true }
  | { fault: true };

export interface AnchorApi {
  /** Answers with the first part of the body. The rest is sent as it is asked for, so that no message is large. */
  get(id: number, url: string, headers: Record<string, string>, maxBytes: number): Promise<AnchorAnswer>;
  next(id: number): AnchorAnswer;
  abort(id: number): void;
}

type Part = Uint8Array<ArrayBuffer>;

interface Job {
  controller: AbortController;
  reply?: { status: number; headers: Record<string, string>; parts: Part[] };
}

/** Gives an anchor tab the means to fetch from its own origin, with the browser's cookies, network and sign-in. */
export function installAnchor(): void {
  const PART_BYTES = 524_288;
  /** Fresh memory for each page would be a tenth of the tab's work. */
  const spareBuffers: ArrayBuffer[] = [];
  const shelves = `websearch-gateway-${Math.random()}-`;
  const running = new Map<number, Job>();

  function toBase64(bytes: Uint8Array & { toBase64?(): string }): string {
    if (bytes.toBase64) return bytes.toBase64();
    let text = '';
    for (let at = 0; at < bytes.length; at += 16_384) text += String.fromCharCode(...bytes.subarray(at, at + 16_384));
    return btoa(text);
  }

  /** The browser buffers whatever is left unread, without limit. So all is read at once, and given up past `maxBytes`. */
  async function partsOf({ body }: Response, maxBytes: number): Promise<Part[] | undefined> {
    const reader = body?.getReader({ mode: 'byob' });
    const parts: Part[] = [];
    for (let isLast = false, total = 0; reader && !isLast; ) {
      let [buffer, size] = [spareBuffers.pop() ?? new ArrayBuffer(PART_BYTES), 0];
      while (!isLast && size < PART_BYTES) {
        const { value, done } = await reader.read(new Uint8Array(buffer, size));
        if (!value) throw new Error('The reply was cancelled.');
        [buffer, size, isLast] = [value.buffer, size + value.length, done];
      }
      total += size;
      if (total > maxBytes) return undefined;
      parts.push(new Uint8Array(buffer, 0, size));
    }
    return parts;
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

  async function begin(id: number, url: string, init: RequestInit, maxBytes: number): Promise<AnchorAnswer> {
    const controller = new AbortController();
    const job: Job = { controller };
    running.set(id, job);
    const reply = await fetch(url, { ...init, signal: controller.signal });
    if (reply.type === 'opaqueredirect') return shelve(id, reply);
    const parts = await partsOf(reply, maxBytes);
    if (!parts) {
      controller.abort();
      return { tooLarge: true };
    }
    job.reply = { status: reply.status, headers: Object.fromEntries(reply.headers), parts };
    return anchor.next(id);
  }

  const anchor: AnchorApi = {
    async get(id, url, headers, maxBytes) {
      // Redirects are not followed here, where the policy could not see them.
      const init = {
        mode: 'same-origin',
        redirect: 'manual',
        cache: 'no-store',
        referrerPolicy: 'no-referrer',
      } as const;
      const answer = await begin(id, url, { ...init, headers }, maxBytes).catch(() => ({ fault: true }) as const);
      if (!('base64' in answer)) running.delete(id);
      return answer;
    },
    next(id) {
      const reply = running.get(id)?.reply;
      if (!reply) return { fault: true };
      const { status, headers, parts } = reply;
      const part = parts.shift();
      if (part && spareBuffers.length < 4) spareBuffers.push(part.buffer);
      if (parts.length === 0) running.delete(id);
      return { status, headers, base64: part ? toBase64(part) : '', isLast: parts.length === 0 };
    },
    abort(id) {
      running.get(id)?.controller.abort();
      running.delete(id);
      if (isSecureContext) caches.delete(shelves + id);
    },
  };
  Object.assign(window, { anchor });
}
