import type { TokenizerCallbacks } from 'htmlparser2';
import { AttributeStore } from './attribute-store.js';
import { decodeText } from './entities.js';
import { quickTokenizer } from './quick-tokenizer.js';
import { tagSet } from './tags.js';
import { type Tree, TreeBuilder } from './tree-builder.js';

/** Scripts, styles and drawings are most of a page's bytes, and a native search finds their end far sooner. */
const OPAQUE_ENDS = new Map([
  ['script', /<\/script[\s/>]/gi],
  ['style', /<\/style[\s/>]/gi],
  ['svg', /<\/svg[\s/>]|<(?:div|p|h[1-6]|ul|table|section)[\s>]/gi],
]);
/** HTML ignores the slash in `<iframe/>`, but XHTML relies on it to end elements that would swallow the page. */
const SELF_CLOSING = tagSet('audio canvas iframe script select svg textarea title video');

export function parseHtml(html: string): Tree {
  // A browser ends a CDATA section at the first `>`, where the tokenizer would look for `]]>` to the end of the page.
  return new TokenReader(html.includes('[CDATA[') ? html.replaceAll('<![CDATA[', '<!CDATA[') : html).read();
}

/** htmlparser2's own `Parser` takes quadratic time on deep nesting, so its tokens go to a `TreeBuilder` instead. */
class TokenReader implements TokenizerCallbacks {
  private readonly tokenizer = quickTokenizer(this);
  private readonly attributes: AttributeStore;
  private readonly builder: TreeBuilder;
  /** Where in the page the tokenizer last started. Its positions count from there. */
  private base = 0;
  private restartAt = 0;
  private name = '';

  constructor(private readonly html: string) {
    this.attributes = new AttributeStore(html);
    this.builder = new TreeBuilder(this.attributes);
  }

  read(): Tree {
    do {
      this.base = this.restartAt;
      this.tokenizer.reset();
      this.tokenizer.write(this.html.slice(this.base));
    } while (this.restartAt > this.base);
    this.tokenizer.end();
    return this.builder.finish();
  }

  ontext(start: number, end: number): void {
    if (!this.builder.keepsSpace && this.isBlank(start, end)) this.builder.space();
    else this.builder.text(decodeText(this.slice(start, end)));
  }

  onopentagname(start: number, end: number): void {
    this.name = this.slice(start, end).toLowerCase();
  }

  onattribname(start: number, end: number): void {
    this.attributes.addName(this.base + start, this.base + end);
  }

  onattribdata(start: number, end: number): void {
    this.attributes.setValue(this.base + start, this.base + end);
  }

  onopentagend(end: number): void {
    this.builder.open(this.name);
    const opaqueEnd = OPAQUE_ENDS.get(this.name);
    if (!opaqueEnd) return;
    const start = this.base + end + 1;
    opaqueEnd.lastIndex = start;
    const stop = opaqueEnd.exec(this.html)?.index ?? this.html.length;
    if (this.name !== 'svg') this.builder.text(this.html.slice(start, stop));
    this.closeAndSkipTo(stop);
  }

  onselfclosingtag(end: number): void {
    if (SELF_CLOSING.has(this.name) || this.builder.inMath) {
      this.builder.open(this.name);
      this.closeAndSkipTo(this.base + end + 1);
    } else this.onopentagend(end);
  }

  onclosetag(start: number, end: number): void {
    this.builder.close(this.slice(start, end).toLowerCase());
  }

  onattribend(): void {}
  onattribentity(): void {}
  ontextentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  private closeAndSkipTo(position: number): void {
    this.builder.close(this.name);
    this.restartAt = position;
    this.tokenizer.pause();
  }

  private slice(start: number, end: number): string {
    return this.html.slice(this.base + start, this.base + end);
  }

  private isBlank(start: number, end: number): boolean {
    for (let at = this.base + start; at < this.base + end; at++) if (this.html.charCodeAt(at) > 32) return false;
    return true;
  }
}
