import { parseFields } from '../../../../common/json-path.js';
import type { Extraction } from '../../extraction.types.js';
import { collapseSpace } from '../tree/element.js';
import { decodeText } from '../tree/entities.js';
import type { Tree } from '../tree/tree-builder.js';

export type Metadata = Pick<Extraction, 'title' | 'author' | 'date' | 'language'>;
export type MetaTags = ReadonlyMap<string, string>;
type JsonObject = Record<string, unknown>;

const MAX_FIELD_CHARS = 300;
const AUTHOR_TAGS = ['author', 'article:author', 'dc.creator', 'citation_author'];
const DATE_TAGS = ['article:published_time', 'datepublished', 'date', 'dc.date', 'dcterms.created', 'citation_date'];

/** The first content of each `meta` element, by its lower-cased name. */
export function readMetaTags(tree: Tree): MetaTags {
  const tags = new Map<string, string>();
  for (const meta of tree.byTag('meta').toReversed()) {
    const name =
      meta.attribute('name') ??
      meta.attribute('property') ??
      meta.attribute('http-equiv') ??
      meta.attribute('itemprop');
    const content = meta.attribute('content');
    if (name && content) tags.set(name.toLowerCase(), content);
  }
  return tags;
}

export function readMetadata(tree: Tree, meta: MetaTags): Metadata {
  let linked: JsonObject[] | undefined;
  const fromLinkedData = (key: string): string | undefined => {
    linked ??= readLinkedData(tree);
    return linked.map((item) => nameOf(item[key])).find(Boolean);
  };
  const fromTags = (names: string[]) =>
    names.map((name) => meta.get(name)).find((value) => value && !/^https?:/.test(value));

  const title = tidy(tree.byTag('title')[0]?.source) ?? tidy(meta.get('og:title')) ?? tidy(tree.byTag('h1')[0]?.text);
  const author = tidy(fromTags(AUTHOR_TAGS) ?? fromLinkedData('author'));
  const date = tidy(fromTags(DATE_TAGS) ?? fromLinkedData('datePublished') ?? markedDate(tree));
  const language = tidy(tree.byTag('html')[0]?.attribute('lang') || meta.get('content-language'));
  return { title: title ?? '', ...(author && { author }), ...(date && { date }), ...(language && { language }) };
}

/** The objects of the page's JSON-LD that describe a dated or signed work. */
function readLinkedData(tree: Tree): JsonObject[] {
  return tree
    .byTag('script')
    .filter((script) => script.attribute('type') === 'application/ld+json' && script.source.includes('"datePublished"'))
    .flatMap((script) => parseFields(script.source))
    .filter(isObject)
    .flatMap((item) => item['@graph'] ?? item)
    .filter(isObject);
}

function nameOf(value: unknown): string | undefined {
  const names = [value].flat().map((item) => (isObject(item) ? item.name : item));
  return decodeText(names.filter((name) => typeof name === 'string').join(', ')) || undefined;
}

function markedDate(tree: Tree): string | undefined {
  const published = tree.byTag('time').find((time) => {
    const names = `${time.attribute('itemprop')} ${time.className}`;
    return (
      /publish/i.test(names) || (tree.byTag('article').length === 1 && time.closest(({ tag }) => tag === 'article', 6))
    );
  });
  return published?.attribute('datetime');
}

const isObject = (value: unknown): value is JsonObject => typeof value === 'object' && value !== null;

const tidy = (value: string | undefined): string | undefined =>
  collapseSpace(value ?? '').slice(0, MAX_FIELD_CHARS) || undefined;
