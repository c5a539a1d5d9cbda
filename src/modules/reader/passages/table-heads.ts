/** A row and the rule under it, in a list item or a quote too. */
const HEAD = /(?<!\|\n)^[ >]{0,40}\|.*\n[ >]{0,40}\|[-:| ]+\n/gm;
const TABLE_END = /\n(?![ >]{0,40}\|)|$/g;
/** A longer head would leave a passage little room for its rows. */
const MAX_HEAD_CHARS = 1000;

/** For offsets in rising order, gives the head of the table whose later row begins there, and else nothing. */
export function tableHeads(markdown: string): (offset: number) => string {
  let table = { head: '', start: 0, end: 0 };
  return (offset) => {
    while (table.end <= offset) table = nextTable(markdown, table.end);
    return offset >= table.start && markdown[offset - 1] === '\n' ? table.head : '';
  };
}

/** The head of the first table after `from`, and where its other rows lie. */
function nextTable(markdown: string, from: number) {
  HEAD.lastIndex = from;
  const head = HEAD.exec(markdown)?.[0];
  if (!head) return { head: '', start: from, end: Number.POSITIVE_INFINITY };
  const start = HEAD.lastIndex;
  TABLE_END.lastIndex = start - 1;
  return { head: head.length > MAX_HEAD_CHARS ? '' : head, start, end: TABLE_END.exec(markdown)?.index ?? start };
}
