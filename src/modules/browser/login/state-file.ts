import { hash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../../../common/atomic-file.js';
import { decodeState, MAX_STATE_BYTES, parseStorageState, type StorageState, unusableLogin } from './storage-state.js';

const POLL_MS = 250;
/** The version of a login that was handed to a gateway with no readable file. */
const NO_FILE = 'none';

export interface Login {
  state: StorageState;
  /** The hash of the operator's file that this login descends from. */
  version: string;
}

export function readStateText(path: string): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= MAX_STATE_BYTES) bytes = readFileSync(path);
  } catch (error) {
    throw unusableLogin(`cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  if (!bytes) throw unusableLogin(`is larger than ${MAX_STATE_BYTES} bytes`);
  return decodeState(bytes);
}

export const stateText = (state: object) => `${JSON.stringify(state, null, 2)}\n`;

/** `auth.json`, and the copy under `DATA_DIR` that takes refreshed cookies when the file itself may not. */
export class StateFile {
  private readonly copyPath: string;
  private stamp = '';

  constructor(
    readonly path: string,
    dataDir: string,
  ) {
    this.copyPath = join(dataDir, 'refreshed-auth.json');
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  get version(): string {
    try {
      return hash('sha256', readStateText(this.path));
    } catch {
      return NO_FILE;
    }
  }

  /** A login that exists only as the copy, because the file could not be created. */
  readFileless(): Login | undefined {
    const copy = this.exists ? undefined : this.readCopy();
    return copy?.version === NO_FILE ? copy : undefined;
  }

  /** The operator's file, or its refreshed copy. Throws if the file is unusable. */
  read(): Login {
    const text = readStateText(this.path);
    const login = { state: parseStorageState(text), version: hash('sha256', text) };
    const copy = this.readCopy();
    return copy?.version === login.version ? copy : login;
  }

  readCopy(): Login | undefined {
    try {
      const { refreshedFrom, ...state } = parseStorageState(readStateText(this.copyPath));
      return { state, version: String(refreshedFrom) };
    } catch {
      return undefined;
    }
  }

  /** Polls, because change events are not delivered for a Secret's swapped symlink or on a network drive. */
  watch(onChange: () => void): () => void {
    this.stamp = this.currentStamp();
    const timer = setInterval(() => {
      const before = this.stamp;
      this.stamp = this.currentStamp();
      if (this.stamp !== before && this.exists) onChange();
    }, POLL_MS).unref();
    return () => clearInterval(timer);
  }

  /** Saves a refreshed login: in place if the file is writable and still the one it came from, else as the copy. */
  async save(login: Login): Promise<void> {
    const text = stateText(login.state);
    const replace = () => {
      if (!this.isOurs(login)) throw new Error('The file is not the gateway’s to replace.');
    };
    try {
      replace();
      await writePrivateFile(this.path, text, replace);
      login.version = hash('sha256', text);
      rmSync(this.copyPath, { force: true });
    } catch {
      await writePrivateFile(this.copyPath, stateText({ refreshedFrom: login.version, ...login.state }));
    }
  }

  /** A symlink belongs to whoever swaps it. The mode is checked by hand, since root may write regardless. */
  private isOurs({ version }: Login): boolean {
    const file = lstatSync(this.path, { throwIfNoEntry: false });
    if (!file) return version === NO_FILE;
    return file.isFile() && (file.mode & 0o200) !== 0 && hash('sha256', readStateText(this.path)) === version;
  }

  private currentStamp(): string {
    try {
      const { ino, size, mtimeMs, ctimeMs } = statSync(this.path);
      return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
    } catch {
      return '';
    }
  }
}
