/// <reference lib="dom" />
// The functions in this folder run inside pages. Each is sent as text, so it may use nothing from outside its body.

/** What the gateway's scripts keep in each window. */
export interface PageState {
  /** Pending timers, by id, with their delay. */
  timers: Map<number, number>;
  /** Pending timers that have been set again and again from a promise or an effect, by id. */
  clocks: Set<number>;
  repeats: boolean;
  /** Shadow roots, closed ones too. */
  roots: Set<ShadowRoot>;
  /** When anything in the document or those roots last changed, in milliseconds since 1970. */
  changedAt: number;
}

export type WatchedWindow = Window &
  typeof globalThis & {
    __gateway?: PageState;
    /** For how long the page's scripts have been at rest. The task that asks does not count as their work. */
    __restedMs?(): number;
    /** In a tab that does not paint: ends the CSS animations under `root`, and tells whether it had any. */
    __endAnimations?(root: Document | ShadowRoot): boolean;
  };

/** The expression that calls `script` in a page. Arguments travel as JSON, so text stays text. */
export function invocation<Args extends unknown[]>(script: (...args: Args) => unknown, ...args: Args): string {
  return `(${script})(...${JSON.stringify(args)})`;
}
