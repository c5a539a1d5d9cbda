/** Text on one baseline with no wide gap. Coordinates are turned so that it runs to the right and `y` grows downwards. */
export interface Span {
  text: string;
  left: number;
  right: number;
  y: number;
  size: number;
  /** It was joined from cells, so it does not run on in the next line. */
  isRow?: boolean;
}

/** What PDF.js reports. */
export interface TextItem {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  height: number;
}

/** Gaps, as shares of the font size. */
const WORD_GAP = 0.12;
const CELL_GAP = 0.9;
const MARKER_GAP = 4;

export const BULLET = /^[•◦▪■●○‣\uf000-\uf8ff]\s*/;
const MARKER = /^(?:[•◦▪■●○‣–\uf000-\uf8ff-]|\(?\w{1,2}\)|\d{1,2}\.|\[\d+\])$/;
/** Radicals and vertical punctuation, which fonts report in place of the characters that people search for. */
const GLYPH_VARIANTS = /[\u2f00-\u2fdf\ufe10-\ufe19\ufe30-\ufe48]/g;
const UNSPACED = /[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]/;

const needNoSpace = (first: string, second: string) =>
  UNSPACED.test(first.slice(-1)) && UNSPACED.test(second.charAt(0));

/** Joins two lines of one paragraph or cell. */
export function joinLines(first: string, second: string): string {
  if (/\p{Ll}[-\u00ad]$/u.test(first.slice(-2)) && /^\p{Ll}/u.test(second)) return first.slice(0, -1) + second;
  const isTight = /\S-$/.test(first.slice(-2)) || needNoSpace(first, second);
  return isTight ? first + second : `${first} ${second}`;
}

function place({ str, dir, transform, width, height }: TextItem): Span {
  const text = str.replace(GLYPH_VARIANTS, (glyph) => glyph.normalize('NFKC'));
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform;
  const size = Math.hypot(c, d) || 1;
  if (dir === 'ttb') return { text, left: -y, right: height - y, y: -x, size };
  const scale = Math.hypot(a, b) || 1;
  const left = (x * a + y * b) / scale;
  return { text, left, right: left + width, y: (x * b - y * a) / scale, size };
}

/** Joins the pieces that a page draws into spans, in drawing order. */
export function spansOf(items: readonly TextItem[]): Span[] {
  const spans: Span[] = [];
  let previous: Span | undefined;
  let spaced = false;
  for (const item of items) {
    if (!item.str.trim()) {
      spaced ||= item.str !== '';
      continue;
    }
    const piece = place(item);
    // Some producers make bold type by drawing it twice.
    const offset = previous ? Math.abs(previous.left - piece.left) + Math.abs(previous.y - piece.y) : 0;
    if (previous?.text === piece.text && offset < piece.size / 8) continue;
    previous = piece;
    const span = spans.at(-1);
    if (span && continues(span, piece)) {
      const gap = (piece.left - span.right) / piece.size;
      const isTight = needNoSpace(span.text, piece.text);
      // The longer part sets the baseline, which a raised note mark must not.
      if (piece.text.length > span.text.length) Object.assign(span, { y: piece.y, size: piece.size });
      span.text += !isTight && (spaced || gap > WORD_GAP) ? ` ${piece.text}` : piece.text;
      span.right = Math.max(span.right, piece.right);
    } else spans.push({ ...piece });
    spaced = false;
  }
  return spans;
}

function continues(span: Span, piece: Span): boolean {
  const size = Math.max(span.size, piece.size);
  const gap = (piece.left - span.right) / size;
  if (Math.abs(piece.y - span.y) > size * 0.5 || gap < -1) return false;
  return gap < (MARKER.test(span.text) ? MARKER_GAP : CELL_GAP);
}
