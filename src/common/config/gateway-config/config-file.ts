import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Document, LineCounter } from 'yaml';
import type { z } from 'zod';
import { readTextFile } from '../../text-file.js';
import { type GatewayConfig, gatewayConfigSchema } from './gateway-config.js';

const MAX_BYTES = 262_144;
const MAX_ALIASES = 1000;
const MAX_DEPTH = 32;
const MAX_FAULTS = 30;

const KINDS: Record<string, string> = { array: 'a list, such as [a, b]', object: 'a set of keys', string: 'text' };

export type Path = readonly PropertyKey[];

export interface ConfigFile {
  config: GatewayConfig;
  faults: string[];
  /** Words a fault of the value at `path`, with its line. For checks that need other settings too. */
  fault(path: Path, message: string): string;
}

/** Loaded on first use, since most gateways have no such file. */
const yaml = (): typeof import('yaml') => createRequire(import.meta.url)('yaml');

const spell = (path: Path) =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${String(key)}`)).join('');

function unusable(faults: string[]): ConfigFile {
  const config = gatewayConfigSchema.parse({});
  return { config, faults: faults.slice(0, MAX_FAULTS), fault: (path, message) => `${spell(path)} ${message}` };
}

/** The line of the last key or item on `path` that the document has. */
function lineOf(document: Document, lines: LineCounter, path: Path): number {
  const { isMap, isNode, isSeq } = yaml();
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const mark = pair?.key ?? node;
    if (isNode(mark) && mark.range) [offset] = mark.range;
  }
  return lines.linePos(offset).line;
}

function aliasFault(document: Document, lines: LineCounter, name: string): string {
  const anchors = new Set<string | undefined>();
  let fault = `${name} has more than ${MAX_ALIASES} uses of one anchor, or merges what is no set of keys`;
  yaml().visit(document, {
    Node: (_key, node) => void anchors.add(node.anchor),
    Alias: (_key, { source, range }) => {
      if (anchors.has(source)) return undefined;
      const { line } = lines.linePos(range?.[0] ?? 0);
      fault = `${name} line ${line}: a value that starts with * needs quotes, as in "*.corp.example"`;
      return yaml().visit.BREAK;
    },
  });
  return fault;
}

/** A file in a Windows code page loses its accented letters, and a group that had one would match nobody. */
function encodingFaults(document: Document, lines: LineCounter, name: string): string[] {
  const faults: string[] = [];
  yaml().visit(document, {
    Scalar(_key, { value, range }) {
      if (!String(value).includes('\ufffd')) return;
      const { line } = lines.linePos(range?.[0] ?? 0);
      faults.push(`${name} line ${line} has a letter that cannot be read: save the file as UTF-8`);
    },
  });
  return faults;
}

/** Never quotes a value, which may be a token. */
function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'too_small' && issue.minimum === 1 && issue.origin !== 'number') return 'is empty';
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined) return 'is missing';
  const needsQuotes = issue.expected === 'string' && typeof issue.input !== 'object';
  return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}${needsQuotes ? ': put it in quotes' : ''}`;
}

/** With a slip of punctuation, a token ends up as a key. */
const shownKey = (path: Path, key: string) => (path[0] === 'tokens' ? '…' : key.slice(0, 40));

/** A key whose entries are all commented out is the same as no key. */
function withoutEmptyKeys(value: unknown): unknown {
  if (typeof value !== 'object' || Array.isArray(value)) return value;
  const entries = Object.entries(value ?? {});
  return Object.fromEntries(entries.filter(([key, item]) => item !== null || !(key in gatewayConfigSchema.shape)));
}

/** Asked before the document is built, which recurses. */
function isTooDeep(text: string): boolean {
  const parser = new (yaml().Parser)();
  for (const lexeme of new (yaml().Lexer)().lex(text)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH) return true;
  }
  return false;
}

export function parseConfigFile(source: string, name: string): ConfigFile {
  const text = source.replace(/\r\n?/g, '\n');
  if (isTooDeep(text)) return unusable([`${name} nests deeper than ${MAX_DEPTH} levels`]);
  const lines = new (yaml().LineCounter)();
  const options = { lineCounter: lines, merge: true, prettyErrors: false, logLevel: 'error' } as const;
  const document = yaml().parseDocument(text, options);
  const flaws = [...document.errors, ...document.warnings];
  if (flaws.length > 0) {
    return unusable(
      flaws.map(({ pos, code }) => {
        const { line } = lines.linePos(pos[0]);
        const near = text.slice(lines.lineStarts[line - 1], lines.lineStarts[line + 1]);
        const hint = /[^\S \n]/.test(near) ? '. Replace the tab or no-break space there with spaces' : '';
        return `${name} line ${line}: not valid YAML (${code.toLowerCase().replaceAll('_', ' ')})${hint}`;
      }),
    );
  }
  const garbled = encodingFaults(document, lines, name);
  if (garbled.length > 0) return unusable(garbled);
  const fault = (path: Path, message: string, shown = path) =>
    `${name} line ${lineOf(document, lines, path)}: ${spell(shown) || 'the file'} ${message}`;
  const unknownKey = (path: Path, key: string) =>
    fault([...path, key], 'is not a known key', [...path, shownKey(path, key)]);

  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch {
    return unusable([aliasFault(document, lines, name)]);
  }
  const { data, error } = gatewayConfigSchema.safeParse(withoutEmptyKeys(value), { error: wording });
  if (data) return { config: data, faults: [], fault };
  return unusable(
    error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.slice(0, MAX_FAULTS).map((key) => unknownKey(issue.path, key))
        : fault(issue.path, issue.message),
    ),
  );
}

export function readConfigFile(path: string | undefined): ConfigFile {
  if (!path) return unusable([]);
  let text: string;
  try {
    if (statSync(path).size > MAX_BYTES) return unusable([`GATEWAY_CONFIG=${path} is larger than ${MAX_BYTES} bytes`]);
    text = readTextFile(path);
  } catch (error) {
    return unusable([`GATEWAY_CONFIG=${path} cannot be read (${(error as NodeJS.ErrnoException).code})`]);
  }
  // What a failed copy leaves. Taking it for no rules would open every host.
  if (text.trim() === '')
    return unusable([`GATEWAY_CONFIG=${path} is blank: unset it, or put at least a comment in it`]);
  return parseConfigFile(text, path);
}
