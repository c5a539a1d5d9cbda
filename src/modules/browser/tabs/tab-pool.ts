import { Injectable } from '@nestjs/common';
import type { CallContext } from '../../../common/call-context.js';
import { BrowserSettings } from '../../../common/config/browser.settings.js';
import { untilAborted, withDeadline } from '../../../common/deadline.js';
import { FairQueue } from '../../../common/fair-queue.js';
import type { Occupancy } from '../../../common/metrics/metrics.js';
import type { BrowserContext, TabKind } from '../browser-context.js';
import type { Tab } from './tab.js';

const IDLE_MS = 60_000;
/** A tab's process grows with every page it has shown. */
const MAX_USES = 100;
/** About what a page that has been left keeps alive. */
const GARBAGE_BYTES = 4_000_000;
/** How long a tab stays on its stopped page, in case the next call is for the same site. */
const LINGER_MS = 2000;
const TIDYING = { ms: 3000, message: 'The tab did not leave its page.' };

interface Need {
  context: BrowserContext;
  kind: TabKind;
  url: URL;
}

interface IdleTab extends Omit<Need, 'url'> {
  tab: Tab;
  usable: boolean | Promise<boolean>;
  timer: NodeJS.Timeout;
}

/** Resolves with whether `step` worked. If not, the tab is closed, which works even on a script that never ends. */
async function tidy(tab: Tab, step: () => Promise<void>): Promise<boolean> {
  try {
    await withDeadline(TIDYING, step);
    return true;
  } catch {
    tab.close();
    return false;
  }
}

/** Lends warm tabs, never more than `BROWSER_MAX_TABS` of them. A tab whose work failed is closed, not reused. */
@Injectable()
export class TabPool {
  readonly queue: FairQueue;
  private readonly idle = new Set<IdleTab>();

  constructor(private readonly settings: BrowserSettings) {
    this.queue = new FairQueue({ slots: settings.BROWSER_MAX_TABS, waitingPerKey: 100, what: 'a browser tab' });
  }

  get occupancy(): Occupancy {
    return { busy: this.queue.busy, waiting: this.queue.waiting, size: this.settings.BROWSER_MAX_TABS };
  }

  get warm(): number {
    return this.idle.size;
  }

  async use<T>(need: Need, call: CallContext, work: (tab: Tab) => Promise<T>): Promise<T> {
    const release = await this.queue.acquire(call.caller.quotaKey, call.signal);
    const opening = this.take(need);
    try {
      const tab = await untilAborted(opening, call.signal);
      const result = await untilAborted(work(tab), call.signal);
      // The caller does not wait for the tidying, but the next caller does.
      this.recycle(tab, need).finally(release);
      return result;
    } catch (error) {
      opening
        .then((tab) => tab.close())
        .catch(() => {})
        .finally(release);
      throw error;
    }
  }

  private async take({ context, kind, url }: Need): Promise<Tab> {
    for (const entry of this.idle) if (entry.tab.session.goneBecause) this.discard(entry);
    const fitting = [...this.idle].filter((entry) => entry.context === context && entry.kind === kind);
    const warm = fitting.findLast(({ tab }) => tab.retiredOrigin === url.origin) ?? fitting.at(-1);
    if (warm) {
      this.forget(warm);
      if ((await warm.usable) && (await tidy(warm.tab, () => warm.tab.leavePage(url)))) return warm.tab;
    }
    const [oldest] = this.idle;
    if (oldest && this.idle.size + this.queue.busy > this.settings.BROWSER_MAX_TABS) this.discard(oldest);
    return context.openTab(kind);
  }

  private async recycle(tab: Tab, { context, kind }: Need): Promise<void> {
    if (++tab.uses >= MAX_USES || kind === 'screenshot') return tab.close();
    if (!(await tidy(tab, () => tab.retirePage()))) return;
    tab.noteGarbage(GARBAGE_BYTES);
    const park = () => {
      entry.usable = tidy(tab, () => tab.leavePage());
      entry.timer = setTimeout(() => this.discard(entry), IDLE_MS).unref();
    };
    const entry: IdleTab = { tab, context, kind, usable: true, timer: setTimeout(park, LINGER_MS).unref() };
    this.idle.add(entry);
  }

  private forget(entry: IdleTab): void {
    clearTimeout(entry.timer);
    this.idle.delete(entry);
  }

  private discard(entry: IdleTab): void {
    this.forget(entry);
    entry.tab.close();
  }
}
