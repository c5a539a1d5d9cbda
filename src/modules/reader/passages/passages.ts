import { abridge } from '../../../common/one-line.js';
import { Blocks, type Fence } from '../text/blocks.js';
import type { Budget } from '../text/budget.js';
import type { Span } from '../text/sections.js';
import { type Chunk, chunksOf, MAX_CHUNK_CHARS } from './chunks.js';
import { rank } from './ranking.js';

const LEAST_CHUNK_CHARS = 120;
/** With no size given, passages take a tenth of the page, within these bounds. */
const DEFAULT_CHARS = { least: 2000, most: 8000 };
const MAX_CANDIDATES = 500;
const PATH = { headings: 3, chars: 60 };

export interface Passage {
  /** The innermost headings above it, joined by ` > `. */
  path: string;
  /** Where it begins in the page's Markdown: the `start` that reads on from there. */
  start: number;
  text: string;
}

/** A chunk that will be returned, and the room that it takes. */
interface Choice extends Chunk {
  passage: Passage;
  chars: number;
  cost: number;
}

const labelled = ({ path, start, text }: Passage) => `[${path && `${path} | `}start=${start}]\n${text}`;

export const passagesText = (passages: readonly Passage[]): string => passages.map(labelled).join('\n\n');

/** The passages of `span` that best answer `query`, best first. With their labels, they fit `budget`. */
export async function findPassages(
  markdown: string,
  span: Span,
  query: string,
  budget: Budget,
  signal: AbortSignal,
): Promise<Passage[]> {
  const tenth = Math.min(Math.max((span.end - span.start) / 10, DEFAULT_CHARS.least), DEFAULT_CHARS.most);
  const maxChars = budget.isDefault ? tenth : budget.amount;
  // A small budget gets smaller chunks, so that one fits with its label.
  const size = Math.max(LEAST_CHUNK_CHARS, Math.min(MAX_CHUNK_CHARS, Math.floor(budget.amount / 2)));
  const blocks = new Blocks(markdown);
  const ranked = await rank(markdown, chunksOf(markdown, blocks, span, size), query, signal);
  const [best] = ranked;
  if (!best) return [];

  const pick = (chunk: Chunk): Choice => {
    const passage = passageOf(markdown, blocks, chunk);
    const shown = `${labelled(passage)}\n\n`;
    return { ...chunk, passage, chars: shown.length, cost: budget.cost(shown) };
  };
  let picks: Choice[] = [];
  for (const candidate of ranked.slice(0, MAX_CANDIDATES)) {
    if (maxChars - sumOf(picks, 'chars') < candidate.end - candidate.start && candidate !== best) continue;
    const more = withChunk(picks, candidate, pick);
    if (sumOf(more, 'chars') <= maxChars && sumOf(more, 'cost') <= budget.amount) picks = more;
    else if (candidate === best)
      return shortened(passageOf(markdown, blocks, best), markdown.slice(best.start, best.end), budget);
  }
  return picks.map(({ passage }) => passage);
}

const sumOf = (picks: readonly Choice[], measure: 'chars' | 'cost'): number =>
  picks.reduce((total, entry) => total + entry[measure], 0);

/** Adds a chunk. One that touches earlier picks in its section joins them, in the place of the best. */
function withChunk(picks: readonly Choice[], chunk: Chunk, pick: (chunk: Chunk) => Choice): Choice[] {
  const { path } = chunk;
  const before = picks.find((other) => other.path === path && other.end === chunk.start);
  const after = picks.find((other) => other.path === path && other.start === chunk.end);
  const joined = pick({ ...(before ?? chunk), end: (after ?? chunk).end });
  return [...new Set([...picks.map((other) => (other === before || other === after ? joined : other)), joined])];
}

/** For a budget that is smaller than one passage. Its path goes first, then a table's head or fences, then its end. */
function shortened({ start, text }: Passage, body: string, budget: Budget): Passage[] {
  const room = budget.with(budget.amount - budget.cost(labelled({ path: '', start, text: '' })));
  if (room.reach(text) === text.length) return [{ path: '', start, text }];
  const end = room.reach(body);
  return end > 1 ? [{ path: '', start, text: body.slice(0, new Blocks(body).cut(0, end)).trimEnd() }] : [];
}

/** A passage from the middle of a table gets the table's head, and one from the middle of code gets its fences. */
function passageOf(markdown: string, blocks: Blocks, { start, end, path, head }: Chunk): Passage {
  const [opened, unclosed] = [blocks.fenceAround(start), blocks.fenceAround(end)];
  const before = opened ? `${fenceLine(markdown, opened)}\n` : head;
  const after = unclosed ? `\n${fenceLine(markdown, unclosed)}` : '';
  const headings = path.slice(-PATH.headings).map(({ text }) => abridge(text, PATH.chars));
  return { path: headings.join(' > '), start, text: before + markdown.slice(start, end).trimEnd() + after };
}

/** A fence pairs with another only in the same list item or quote. */
const fenceLine = (markdown: string, { start, mark }: Fence): string =>
  markdown.slice(start, markdown.indexOf(mark, start)).replace(/[^>]/g, ' ') + mark;
