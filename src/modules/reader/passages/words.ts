/** Scripts in which spaces do not set words apart, or not from their particles. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,64}`, 'gu');
const LINK_TARGET = /\]\([^\s)]{1,2000}\)/g;
/** Such as `e-mail`, `Wi-Fi` and `1,500`, which others write in one piece. */
const SPLIT_WORD = /\b(?:[a-z]{1,2}-[a-z]{2,62}|\d{1,3}(?:,\d{3}){1,6})\b/g;

export const withoutLinkTargets = (markdown: string): string => markdown.replace(LINK_TARGET, ' ');

/** Drops case and accents. `ä` and `ae` become the same, as do `ß` and `ss`. */
function fold(text: string): string {
  const lower = text.toLowerCase();
  const plain = /[^\0-\x7f]/.test(lower)
    ? lower
        .normalize('NFKD')
        .replace(/[\u0300-\u036f]/g, '')
        .normalize()
    : lower;
  return plain.replaceAll('ß', 'ss').replace(/(?<=[aou])e(?=[a-z]{2})/g, '');
}

/** The words of some Markdown. */
export function wordsOf(markdown: string): string[] {
  const text = fold(withoutLinkTargets(markdown));
  const words = split(text);
  for (const word of text.match(SPLIT_WORD) ?? []) words.push(word.replace(/[-,]/g, ''));
  return words;
}

/** Text without spaces gives each character and each pair of neighbours. */
function split(text: string): string[] {
  if (!/[^\0-\x7f\u2000-\u206f]/.test(text)) return text.match(/[a-z\d]{1,64}/g) ?? [];
  const words: string[] = [];
  for (const [run, unspaced] of text.matchAll(RUN)) {
    if (!unspaced) {
      words.push(run);
      continue;
    }
    let previous = '';
    for (const character of run) {
      if (previous) words.push(previous + character);
      words.push(character);
      previous = character;
    }
  }
  return words;
}
