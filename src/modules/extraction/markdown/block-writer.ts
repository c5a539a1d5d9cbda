import { oneLine } from '../../../common/one-line.js';
import type { Heading } from '../extraction.types.js';
import { escapeInline, escapeLineStart } from './escape.js';

interface Container {
  /** Starts the container's first line. */
  marker: string;
  /** Starts each later line. */
  indent: string;
  started: boolean;
  /** Whether it may follow the line before with no blank line between. */
  tight: boolean;
}

/** Deeper lists and quotes are written at this depth: their prefixes would otherwise grow without bound. */
const MAX_CONTAINERS = 16;

/** Writes blocks in order, inside any nesting of quotes and list items, and records where the headings are. */
export class BlockWriter {
  readonly headings: Heading[] = [];
  private output = '';
  private readonly containers: Container[] = [];
  private overflow = 0;

  get length(): number {
    return this.output.length;
  }

  /** `inline` is inline Markdown, in which `\n` is a line break. */
  paragraph(inline: string): void {
    this.block(inline.includes('\n') ? inline.split('\n').map(escapeLineStart).join('  \n') : escapeLineStart(inline));
  }

  heading(level: number, inline: string, text: string, anchors: string[] = []): void {
    const line = inline.replaceAll('\n', ' ').replace(/(?<=^| )#+$/, '\\$&');
    const offset = this.block(`${'#'.repeat(level)} ${line}`);
    this.headings.push({ level, text, offset, anchors });
  }

  plainHeading(level: number, title: string, anchors: string[] = []): void {
    const text = oneLine(title);
    this.heading(level, escapeInline(text), text, anchors);
  }

  /** Writes finished Markdown, such as a table or fenced code, and returns where its first line starts. */
  block(markdown: string): number {
    let outer = '';
    let first = '';
    let indent = '';
    let opening: Container | undefined;
    for (const container of this.containers) {
      if (container.started) outer += container.indent;
      else opening ??= container;
      first += container.started ? container.indent : container.marker;
      indent += container.indent;
      container.started = true;
    }
    if (this.output) this.output += opening?.tight ? '\n' : `\n${outer.trimEnd()}\n`;
    const offset = this.output.length;
    this.output += first + (indent ? indentLines(markdown, indent) : markdown);
    return offset;
  }

  openQuote(): void {
    this.enter({ marker: '> ', indent: '> ', started: false, tight: false });
  }

  /** `marker` is `- ` or `3. `. An item that stays empty leaves no trace. */
  openItem(marker: string, tight: boolean, indent = marker.length): void {
    this.enter({ marker, indent: ' '.repeat(indent), started: false, tight });
  }

  /** Goes on inside the item that was just closed, whose marker was `indent` characters wide. */
  resumeItem(indent: number): void {
    this.enter({ marker: '', indent: ' '.repeat(indent), started: true, tight: true });
  }

  close(): void {
    if (this.overflow > 0) this.overflow--;
    else this.containers.pop();
  }

  toString(): string {
    return this.output;
  }

  private enter(container: Container): void {
    if (this.containers.length < MAX_CONTAINERS) this.containers.push(container);
    else this.overflow++;
  }
}

function indentLines(markdown: string, indent: string): string {
  if (!markdown.includes('\n')) return markdown;
  const blank = indent.trimEnd();
  return markdown
    .split('\n')
    .map((line, index) => (index === 0 ? line : line ? indent + line : blank))
    .join('\n');
}
