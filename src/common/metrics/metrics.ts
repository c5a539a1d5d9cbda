import { Injectable } from '@nestjs/common';
import type { Instruments } from './instruments.js';

/** How full something with a fixed number of places is. */
export interface Occupancy {
  busy: number;
  waiting: number;
  size: number;
}

/** Where modules report what they do. The library is loaded at first use, which keeps it out of start-up. */
@Injectable()
export class Metrics {
  private loading?: Promise<Instruments>;
  private loaded?: Instruments;

  record(note: (instruments: Instruments) => void): void {
    if (this.loaded) note(this.loaded);
    else this.load().then(note);
  }

  load(): Promise<Instruments> {
    this.loading ??= import('./instruments.js').then(({ createInstruments }) => {
      this.loaded = createInstruments();
      return this.loaded;
    });
    return this.loading;
  }
}
