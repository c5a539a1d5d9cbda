/**
 * Runs first in every document of a hidden tab. Such a tab costs far less than one that paints, but the browser never
 * gives it a frame, so this stands in for what pages wait on. Everything counts as in view, which also loads lazy parts.
 */
export function unpainted(): void {
  const FRAME_MS = 16;
  const { setTimeout, clearTimeout }: Window = window;
  const nextFrame = (callback: () => void) => setTimeout(callback, FRAME_MS);
  let styledFrames = 0;
  window.requestAnimationFrame = (callback) =>
    nextFrame(() => {
      // A transition starts only from styles that have been computed, which pages leave to their first frames.
      if (styledFrames++ < 4) document.getAnimations();
      callback(performance.now());
    });
  window.cancelAnimationFrame = (id) => clearTimeout(id);
  window.requestIdleCallback = (callback) =>
    nextFrame(() => {
      const end = performance.now() + FRAME_MS;
      callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - performance.now()) });
    });
  window.cancelIdleCallback = (id) => clearTimeout(id);
  // Pages test for it, and otherwise change their content directly.
  Reflect.deleteProperty(Document.prototype, 'startViewTransition');

  /** An observer that reports each element once. The budget ends the lists that load more for as long as one looks. */
  const reportingOnce = (entryFor: (target: Element, box: DOMRect) => object | undefined) =>
    class {
      #waiting = new Set<Element>();
      #rounds = 0;
      #report: (entries: object[], observer: object) => void;
      constructor(report: (entries: object[], observer: object) => void) {
        this.#report = report;
      }
      observe(target: Element): void {
        if (this.#waiting.add(target).size > 1 || this.#rounds++ >= 20) return;
        nextFrame(() => {
          const entries = [...this.#waiting].flatMap((each) => entryFor(each, each.getBoundingClientRect()) ?? []);
          this.#waiting.clear();
          if (entries.length > 0) this.#report(entries, this);
        });
      }
      unobserve(target: Element): void {
        this.#waiting.delete(target);
      }
      disconnect(): void {
        this.#waiting.clear();
      }
      takeRecords = () => [];
      thresholds = [0];
    };

  Object.assign(window, {
    IntersectionObserver: reportingOnce((target, box) => {
      const isIntersecting = target.checkVisibility() && box.top < 10 * innerHeight;
      const rootBounds = new DOMRect(0, 0, innerWidth, innerHeight);
      const areas = { boundingClientRect: box, intersectionRect: box, rootBounds };
      return { target, isIntersecting, intersectionRatio: Number(isIntersecting), time: performance.now(), ...areas };
    }),
    ResizeObserver: reportingOnce((target, { width, height }) => {
      const size = [{ inlineSize: width, blockSize: height }];
      const sizes = { borderBoxSize: size, contentBoxSize: size, devicePixelContentBoxSize: size };
      return { target, contentRect: new DOMRect(0, 0, width, height), ...sizes };
    }),
  });

  // Scripted animations end at once, and frames that would load when scrolled to load now.
  const { animate } = Element.prototype;
  Element.prototype.animate = function (this: Element, ...args) {
    const animation = animate.apply(this, args);
    nextFrame(() => {
      if (animation.playState !== 'running' || animation.effect?.getComputedTiming().endTime === Infinity) return;
      // The first settles `finished`. Its event would wait for a frame.
      animation.finish();
      animation.dispatchEvent(new Event('finish'));
    });
    return animation;
  };
  // So do those of style sheets, whenever the gateway looks. A longer one is a timeout, such as a delayed error message.
  const endAnimations = (root: Document | ShadowRoot) => {
    const ending = root.getAnimations().filter(({ playState, playbackRate, effect }) => {
      return playState === 'running' && playbackRate > 0 && Number(effect?.getComputedTiming().endTime) <= 5000;
    });
    for (const animation of ending) {
      const { target, pseudoElement } = animation.effect as KeyframeEffect;
      const elapsedTime = Number(animation.effect?.getComputedTiming().activeDuration) / 1000;
      const event = { bubbles: true, elapsedTime, pseudoElement: pseudoElement ?? '' };
      animation.finish();
      if (animation instanceof CSSAnimation) {
        target?.dispatchEvent(new AnimationEvent('animationend', { ...event, animationName: animation.animationName }));
      } else if (animation instanceof CSSTransition) {
        const propertyName = animation.transitionProperty;
        target?.dispatchEvent(new TransitionEvent('transitionend', { ...event, propertyName }));
      } else animation.dispatchEvent(new Event('finish'));
    }
    return ending.length > 0;
  };
  Object.defineProperty(window, '__endAnimations', { value: endAnimations });

  const frames = document.getElementsByTagName('iframe');
  new MutationObserver(() => {
    for (const frame of frames) if (frame.loading === 'lazy') frame.loading = 'eager';
  }).observe(document, { childList: true, subtree: true });
}
