import { existsSync } from 'node:fs';
import { parse } from 'dotenv';
import { readTextFile } from '../text-file.js';

export interface EnvFile {
  values: Record<string, string>;
  faults: string[];
}

/** Line by line, because dotenv skips what it cannot read without a word, and a skipped token leaves the gateway open. */
export function parseEnvFile(text: string): EnvFile {
  const file: EnvFile = { values: {}, faults: [] };
  text.split(/\r\n|\r|\n/).forEach((raw, index) => {
    const line = raw.trim().replace(/^set\s+"(.*)"$|^set\s+|^\$env:/i, '$1');
    if (line.replaceAll('\0', '') === '' || line.startsWith('#')) return;
    const fault = (message: string) => file.faults.push(`.env line ${index + 1} ${message}`);
    // Hidden from dotenv, which would find a line break in "C:\new".
    const [name, value] = Object.entries(parse(line.replaceAll('\\', '\0')))[0] ?? [];
    if (line.includes('\0')) fault('is UTF-16, which PowerShell’s >> appends to any file: retype it in an editor');
    else if (name === undefined || value === undefined) fault('is not of the form NAME=value');
    else if (value.includes('\ufffd')) fault(`has a letter in ${name} that cannot be read: save the file as UTF-8`);
    else if (/^[^=]*=\s*[^\s"'`#]+#/.test(line)) fault(`has a # in ${name}, which starts a comment: quote the value`);
    else if (/^["'`“”„‘’]/.test(value)) fault(`must open and close the value of ${name} with the same straight quote`);
    else file.values[name.toUpperCase()] = value.replaceAll('\0', '\\');
  });
  return file;
}

export function readEnvFile(path: string): EnvFile {
  try {
    return parseEnvFile(readTextFile(path));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT') return { values: {}, faults: [`${path} cannot be read (${code})`] };
    // Notepad adds the ending unasked.
    return { values: {}, faults: existsSync(`${path}.txt`) ? [`${path}.txt must be named ${path}`] : [] };
  }
}
