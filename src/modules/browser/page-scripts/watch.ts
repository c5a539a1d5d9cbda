import type { PageState } from './page-state.js';

/** Runs first in every document, and notes what may still change it, and when it last changed. */
export function watch(): void {
  const state: PageState = { timers: new Map(), repeats: false, roots: new Set(), changedAt: Date.now() };
  Object.defineProperty(window, '__gateway', { value: state });

  const page: Window = window;
  const { setTimeout, clearTimeout, setInterval } = page;
  let depth = 0;
  page.setTimeout = (handler, delay = 0, ...args) => {
    if (typeof handler !== 'function') return setTimeout(handler, delay);
    const level = depth + 1;
    const id = setTimeout(() => {
      state.timers.delete(id);
      depth = level;
      try {
        handler.apply(window, args);
      } finally {
        depth = 0;
      }
    }, delay);
    // A timer that keeps setting itself is a clock or a poll, and never ends.
    if (level <= 2) state.timers.set(id, Number(delay) || 0);
    else state.repeats = true;
    return id;
  };
  page.clearTimeout = (id) => {
    state.timers.delete(Number(id));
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
