import type { PageState } from './page-state.js';

/** Runs first in every document, and notes what may still change it, and when it last changed. */
export function watch(): void {
  const state: PageState = {
    timers: new Map(),
    clocks: new Set(),
    repeats: false,
    roots: new Set(),
    changedAt: Date.now(),
  };
  Object.defineProperty(window, '__gateway', { value: state });

  const page: Window = window;
  const { setTimeout, clearTimeout, setInterval } = page;
  let depth = 0;
  /** How often in a row each timer has run. One that is set again from a promise or an effect has no depth. */
  const rounds = new Map<string, number>();
  const forget = (id: number) => state.timers.delete(id) || state.clocks.delete(id);
  page.setTimeout = (handler, delay = 0, ...args) => {
    if (typeof handler !== 'function') return setTimeout(handler, delay);
    const key = delay > 0 ? `${delay} ${Function.prototype.toString.call(handler).slice(0, 200)}` : '';
    const round = (rounds.get(key) ?? 0) + 1;
    const level = depth + 1;
    const id = setTimeout(() => {
      forget(id);
      if (key) rounds.set(key, round);
      depth = level;
      try {
        handler.apply(window, args);
      } finally {
        depth = 0;
      }
    }, delay);
    // A timer that keeps setting itself is a clock or a poll, and never ends.
    if (level > 2) state.repeats = true;
    else if (round > 2) state.clocks.add(id);
    else state.timers.set(id, Number(delay) || 0);
    return id;
  };
  page.clearTimeout = (id) => {
    forget(Number(id));
    clearTimeout(id);
  };
  page.setInterval = (...args) => {
    state.repeats = true;
    return setInterval(...args);
  };

  const changes = new MutationObserver(() => {
    state.changedAt = Date.now();
  });
  const everything = { childList: true, characterData: true, attributes: true, subtree: true };
  changes.observe(document, everything);

  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (this: Element, init) {
    const root = attachShadow.call(this, init);
    state.roots.add(root);
    changes.observe(root, everything);
    return root;
  };
}
