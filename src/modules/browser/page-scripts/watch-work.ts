/** Runs first in every document, and notes work that changes nothing yet: a page is not quiet while it computes. */
export function watchWork(): void {
  let workedAt = 0;
  let askedAt = -1;
  const note = (tasks: PerformanceEntryList) => {
    for (const { startTime, duration } of tasks) {
      // Durations are rounded, so the asking may seem to lie just after its own task.
      const isOwn = startTime <= askedAt && askedAt <= startTime + duration + 1;
      if (!isOwn) workedAt = startTime + duration;
    }
  };
  const longTasks = new PerformanceObserver((list) => note(list.getEntries()));
  longTasks.observe({ type: 'longtask' });

  // React renders in slices, each of which posts a message for the next. An echo tells when it has arrived.
  let underway = 0;
  let echo: MessageChannel | undefined;
  const { postMessage } = MessagePort.prototype;
  MessagePort.prototype.postMessage = function (this: MessagePort, ...args: unknown[]) {
    Reflect.apply(postMessage, this, args);
    if (!echo) {
      echo = new MessageChannel();
      echo.port1.onmessage = () => underway--;
    }
    underway++;
    postMessage.call(echo.port2, null);
  };

  const restedMs = () => {
    note(longTasks.takeRecords());
    askedAt = performance.now();
    return underway > 0 ? 0 : askedAt - workedAt;
  };
  Object.defineProperty(window, '__restedMs', { value: restedMs });
}
