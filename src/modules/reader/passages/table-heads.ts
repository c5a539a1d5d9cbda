const TABLE_HEAD = /^\|[^\n]{0,400}\n\|[-:| ]{1,400}\n/;

/** Gives the head of the table in whose middle an offset lies, and else nothing. */
export function tableHeads(markdown: string): (offset: number) => string {
  let table = { start: -1, end: -1 };
  return (offset) => {
    if (markdown[offset] !== '|' || markdown[offset - 2] !== '|') return '';
    // Remembered, since finding the start of a huge table means a long search.
    if (offset < table.start || offset >= table.end) {
      const gap = markdown.lastIndexOf('\n\n', offset);
      table = { start: gap < 0 ? 0 : gap + 2, end: markdown.indexOf('\n\n', offset) + 1 || markdown.length };
    }
    return TABLE_HEAD.exec(markdown.slice(table.start, offset))?.[0] ?? '';
  };
}
