/// <reference lib="dom" />
// The functions in this folder run inside pages. Each is sent as text, so it may use nothing from outside its body.

/** What the gateway's scripts keep in each window. */
export interface PageState {
  /** Pending timers, by id, with their delay. */
  timers: Map<number, number>;
  repeats: boolean;
  /** Shadow roots, closed ones too. */
  roots: Set<ShadowRoot>;
  /** When anything in the document or those roots last changed, in milliseconds since 1970. */
  changedAt: number;
}

export type WatchedWindow = Window & typeof globalThis & { __gateway?: PageState };

/** The expression that calls `script` in a page. Arguments travel as JSON, so text stays text. */
export function invocation<Args extends unknown[]>(script: (...args: Args) => unknown, ...args: Args): string {
  return `(${script})(...${JSON.stringify(args)})`;
}
