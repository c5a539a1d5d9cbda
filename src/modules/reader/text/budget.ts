/** Claude Code warns at 10,000 tokens. The margin holds the header lines. */
const DEFAULT_TOKENS = 9000;

/**
 * Tokens per UTF-16 unit, on the high side: prose is cheap, while digits, symbols and most scripts are not.
 * The rates also keep a default part under 50 KiB and 2,000 lines, where OpenCode cuts.
 */
function rateOf(code: number): number {
  if (code >= 97 && code <= 122) return 0.35;
  if (code === 32) return 0.2;
  if (code === 10) return 4.7;
  const isLatinOrCyrillic = code < 0x370 || (code >= 0x400 && code < 0x530);
  if (isLatinOrCyrillic) return 0.8;
  const isEastAsian = (code >= 0x3000 && code < 0xa000) || (code >= 0xac00 && code < 0xd800) || code >= 0xff00;
  if (isEastAsian || (code >= 0x2000 && code < 0x2070)) return 1.9;
  return code < 0x800 || code >= 0xd800 ? 2 : 3;
}

const ASCII_TOKENS = Float64Array.from({ length: 128 }, (_, code) => rateOf(code));
const tokensOf = (code: number): number => (code < 128 ? (ASCII_TOKENS[code] as number) : rateOf(code));

/** How much text may be returned: a number of characters that the caller gave, or else of tokens. */
export class Budget {
  private constructor(
    readonly amount: number,
    readonly isDefault: boolean,
  ) {}

  static of(maxChars?: number): Budget {
    return new Budget(maxChars ?? DEFAULT_TOKENS, maxChars === undefined);
  }

  /** Another amount in the same unit. */
  with(amount: number): Budget {
    return new Budget(Math.max(0, amount), this.isDefault);
  }

  /** What `text` takes. Counting may stop once that is more than the budget. */
  cost(text: string): number {
    if (!this.isDefault) return text.length;
    let tokens = 0;
    for (let index = 0; index < text.length && tokens <= this.amount; index++)
      tokens += tokensOf(text.charCodeAt(index));
    return tokens;
  }

  /** How far into `text` the budget reaches from `start`. */
  reach(text: string, start = 0): number {
    if (!this.isDefault) return Math.min(text.length, start + Math.floor(this.amount));
    let tokens = 0;
    for (let index = start; index < text.length; index++) {
      tokens += tokensOf(text.charCodeAt(index));
      if (tokens > this.amount) return index;
    }
    return text.length;
  }

  /** Equal shares, except that what a short text does not need goes to the longer ones. */
  share(costs: readonly number[]): Budget[] {
    const needs = costs.map((need, index) => ({ index, need })).sort((a, b) => a.need - b.need);
    const shares: Budget[] = [];
    let left = this.amount;
    needs.forEach(({ index, need }, served) => {
      const share = this.with(Math.floor(left / (needs.length - served)));
      shares[index] = share;
      left -= Math.min(need, share.amount);
    });
    return shares;
  }
}
