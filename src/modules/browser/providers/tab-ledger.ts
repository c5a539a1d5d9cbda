import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Log } from '../../../common/logging/log.js';
import type { CdpSession } from '../cdp/session.js';
import { PARKED, type Tab } from '../tabs/tab.js';

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Remembers the gateway's screenshot tabs in an attached Chrome, where they outlive a crash or a lost tunnel. */
export class TabLedger {
  private readonly ids = new Set<string>();
  private readonly folder: string;
  private readonly ownFile = `${process.pid}@${hostname()}`;

  constructor(
    dataDir: string,
    private readonly log: Log,
  ) {
    this.folder = join(dataDir, 'tabs');
  }

  record(tab: Tab): void {
    this.ids.add(tab.id);
    this.write();
    tab.session.once('gone', () => {
      // When the whole connection goes, the tab stays open, and so must stay on record.
      if (!tab.session.connection.browser.goneBecause) this.ids.delete(tab.id);
    });
  }

  /** Closes what this gateway, or one that has ended, left open. A running gateway's tabs are left alone. */
  async closeLeftovers(browser: CdpSession): Promise<void> {
    const abandoned = new Set(this.ids);
    const ofOtherMachines = new Set<string>();
    for (const name of existsSync(this.folder) ? readdirSync(this.folder) : []) {
      const [, pid, host] = /^(\d+)@(.*)$/.exec(name) ?? [];
      const isLocal = host === hostname();
      if (!pid || (isLocal && name !== this.ownFile && isRunning(Number(pid)))) continue;
      const path = join(this.folder, name);
      for (const id of readFileSync(path, 'utf8').split('\n')) (isLocal ? abandoned : ofOtherMachines).add(id);
      if (isLocal && name !== this.ownFile) rmSync(path, { force: true });
    }
    const { targetInfos } = await browser.send('Target.getTargets', {});
    for (const { targetId, url, attached } of targetInfos) {
      const isOrphan = !attached && (url === PARKED || ofOtherMachines.has(targetId));
      if (!abandoned.has(targetId) && !isOrphan) continue;
      browser.tell('Target.closeTarget', { targetId });
      this.ids.delete(targetId);
    }
  }

  /** At once: a tab must be on record before it leaves the page that marks it as the gateway's. */
  private write(): void {
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.folder, this.ownFile), [...this.ids].join('\n'));
    } catch (error) {
      this.log.warn('open tabs were not recorded, so a crash would leave them open', { error });
    }
  }
}
