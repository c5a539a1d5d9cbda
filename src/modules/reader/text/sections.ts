import { unescape as percentDecode } from 'node:querystring';
import type { Heading } from '../../extraction/extraction.types.js';

/** A stretch of a page's Markdown, with the headings in it. Offsets count from the start of the page. */
export interface Span {
  start: number;
  end: number;
  headings: readonly Heading[];
}

export const isHashRoute = (fragment: string): boolean => /^#[/!]/.test(fragment);

const lettersOf = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}\p{M}]+/gu, '');

/** The heading that a `#fragment` names: by an anchor, else as a slug of its text. */
export function headingAt(headings: readonly Heading[], fragment: string): Heading | undefined {
  if (fragment.length < 2 || isHashRoute(fragment)) return undefined;
  const name = percentDecode(fragment.slice(1));
  const slug = lettersOf(name);
  return (
    headings.find(({ anchors }) => anchors.includes(name) || anchors.includes(fragment.slice(1))) ??
    (slug ? headings.find(({ text }) => lettersOf(text) === slug) : undefined)
  );
}

function bestMatch(headings: readonly Heading[], wanted: string, loosely: boolean): Heading | undefined {
  const name = wanted.replace(/^#+\s*/, '').toLowerCase();
  const exact =
    headings.find(({ text }) => text.toLowerCase() === name) ?? headingAt(headings, `#${wanted.replace(/^#+\s*/, '')}`);
  const letters = lettersOf(name);
  if (exact || !loosely || !letters) return exact;
  // Of the headings that hold the name, the shortest adds the least to it, as "2.1 Setup" does to "Setup".
  const holders = headings.filter(({ text }) => lettersOf(text).includes(letters));
  return holders.sort((a, b) => a.text.length - b.text.length)[0];
}

function spanUnder(heading: Heading, { headings, end }: Span): Span {
  const first = headings.indexOf(heading);
  const next = headings.findIndex(({ level }, index) => index > first && level <= heading.level);
  return {
    start: heading.offset,
    end: headings[next]?.offset ?? end,
    headings: headings.slice(first, next < 0 ? undefined : next),
  };
}

/** The part under a heading, subsections included. `name` is its text, its anchor or a path such as `Linux > Setup`. */
export function findSection(page: Span, name: string): Span | undefined {
  const steps = name.split(/\s+[>›]\s+/);
  const whole = bestMatch(page.headings, name, steps.length === 1);
  if (whole || steps.length === 1) return whole && spanUnder(whole, page);
  let span = page;
  for (const step of steps) {
    const heading = bestMatch(span === page ? span.headings : span.headings.slice(1), step, true);
    if (!heading) return undefined;
    span = spanUnder(heading, span);
  }
  return span;
}

const unnumbered = (heading?: Heading) => heading?.text.replace(/^[\d.]+\s+/, '').toLowerCase();

/** How many other headings read like the section's own, and fit `name` too. A path or an anchor tells them apart. */
export function countNamesakes(headings: readonly Heading[], { headings: [own] }: Span, name: string): number {
  const title = unnumbered(own);
  const alike = headings.filter((other) => other !== own && unnumbered(other) === title);
  return alike.filter((other) => bestMatch([other], name, true)).length;
}
