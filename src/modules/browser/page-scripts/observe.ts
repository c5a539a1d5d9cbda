import type { WatchedWindow } from './page-state.js';

export interface Observation {
  /** Characters of visible text. */
  length: number;
  /** The same, less the text of links: a menu alone is not content. */
  prose: number;
  /** A spinner or a loading notice is showing. */
  loading: boolean;
  /** Its text has the words of an error message. */
  complains: boolean;
  /** The document is still arriving. */
  parsing: boolean;
  /** The shortest delay among pending timers and refreshes, or null. */
  soonestTimer: number | null;
  /** A timer is pending that has been set again and again: a clock, or a poll for what is still missing. */
  ticking: boolean;
  repeats: boolean;
  asksForInput: boolean;
  /** For how long nothing in it has changed. */
  stillMs: number;
  /** For how long its scripts have been at rest. */
  restedMs: number;
  /** A CSS animation has just ended, which may set off a change. */
  animated: boolean;
}

/** Measures the page, with its shadow trees and same-origin frames. In a hidden tab, this also ends its animations. */
export function observe(): Observation {
  const SPINNER =
    '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),:not(img):is([class*=spinner i],[class*=loading i],[class*=loader i],[class*=skeleton i])';
  const NOTICE =
    /^\s*(loading|please wait|wird geladen|lädt|chargement|cargando|carregando|загрузка|正在加载|加载中|読み込み中).{0,30}$/im;
  const COMPLAINT =
    /\b([45]\d\d|error|failed|went wrong|unauthori[sz]ed|forbidden|not found|expired|fehler|erreur)\b|错误|失败|过期/i;
  const seen: Observation = {
    length: 0,
    prose: 0,
    loading: false,
    complains: false,
    parsing: false,
    soonestTimer: null,
    ticking: false,
    repeats: false,
    asksForInput: false,
    stillMs: 0,
    restedMs: Number.MAX_SAFE_INTEGER,
    animated: false,
  };
  let changedAt = 0;
  const timer = (delay: number) => {
    seen.soonestTimer = Math.min(seen.soonestTimer ?? delay, delay);
  };
  const showing = (element: Element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  /** An element with `display: contents` has no box, though its text shows. */
  const showsText = (element: Element | null): boolean =>
    !element ||
    element.checkVisibility({ visibilityProperty: true }) ||
    (getComputedStyle(element).display === 'contents' && showsText(element.parentElement));

  const linesOf = (root: HTMLElement | ShadowRoot) =>
    'innerText' in root
      ? root.innerText
      : Array.from(root.childNodes, (node) => (node as HTMLElement).innerText ?? node.textContent).join('\n');

  function measure(root: HTMLElement | ShadowRoot): void {
    // `innerText` would have the page laid out, which is a sixth of the cost of rendering it.
    const nodes = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let text = '';
    for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
      const words = node.nodeValue?.trim();
      if (!words || !showsText(node.parentElement)) continue;
      const { length } = words.replace(/\s{2,}/g, ' ');
      seen.length += length;
      if (!node.parentElement?.closest('a')) seen.prose += length;
      if (text.length < 20_000) text += `${words}\n`;
    }
    // Only the layout tells whether a notice is a line of its own.
    seen.loading ||=
      (NOTICE.test(text) && NOTICE.test(linesOf(root))) ||
      [...root.querySelectorAll(SPINNER)].some((element) => element.textContent.length < 80 && showing(element));
    seen.complains ||= COMPLAINT.test(text);
    seen.asksForInput ||= [...root.querySelectorAll('input[type=password]')].some(showing);
    for (const frame of root.querySelectorAll<HTMLIFrameElement>('iframe,frame')) {
      if (frame.contentDocument) visit(frame.contentWindow as WatchedWindow);
    }
  }

  function visit({ document: page, __gateway: state, __restedMs, __endAnimations }: WatchedWindow): void {
    const roots = [...(state?.roots ?? [])].filter((root) => root.isConnected);
    for (const root of [page, ...roots]) if (__endAnimations?.(root)) seen.animated = true;
    seen.restedMs = Math.min(seen.restedMs, __restedMs?.() ?? Infinity);
    seen.parsing ||= page.readyState === 'loading';
    seen.ticking ||= !!state?.clocks.size;
    seen.repeats ||= state?.repeats ?? false;
    for (const delay of state?.timers.values() ?? []) timer(delay);
    const refresh = page.querySelector<HTMLMetaElement>('meta[http-equiv=refresh i]:not(noscript *)');
    if (refresh) timer((Number.parseFloat(refresh.content) || 0) * 1000);
    changedAt = Math.max(changedAt, state?.changedAt ?? Date.now());
    if (page.body) measure(page.body);
    for (const root of roots) measure(root);
  }

  visit(window);
  return { ...seen, stillMs: Math.max(0, Date.now() - changedAt) };
}
