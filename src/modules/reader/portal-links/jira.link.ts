import { escapeHtml } from '../../../common/escape-html.js';
import { fieldsOf, listAt, textAt } from '../../../common/json-path.js';
import { type ApiPage, htmlPage, pathBelow } from './api-page.js';

const KEY = /^[A-Z][A-Z\d_]*-\d+$/i;

const FACTS = {
  Type: 'issuetype.name',
  Status: 'status.name',
  Resolution: 'resolution.name',
  Priority: 'priority.name',
  Assignee: 'assignee.displayName',
  Reporter: 'reporter.displayName',
  Parent: 'parent.key',
  Labels: 'labels',
  Due: 'duedate',
  Created: 'created',
  Updated: 'updated',
};

const list = (items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;
const section = (heading: string, html: string) => html && `<h2>${heading}</h2>${html}`;

/** Fields of the operator's own come as `customfield_N`, with their labels under `names`. */
function customSections(issue: unknown): string {
  const ids = Object.keys(fieldsOf(fieldsOf(issue).renderedFields)).filter((id) => id.startsWith('customfield_'));
  return ids
    .map((id) => section(escapeHtml(textAt(issue, `names.${id}`) || id), textAt(issue, `renderedFields.${id}`)))
    .join('');
}

function toHtml(base: string, issue: unknown): string | undefined {
  const field = (path: string) => textAt(issue, `fields.${path}`);
  const items = (path: string) => listAt(issue, `fields.${path}`) ?? [];
  if (!field('summary')) return undefined;
  const anchor = (url: string, text: string) => `<a href="${escapeHtml(url)}">${escapeHtml(text)}</a>`;
  const issueLink = (item: unknown, at: string) => {
    const key = textAt(item, `${at}key`);
    return key && anchor(`${base}/browse/${key}`, `${key}: ${textAt(item, `${at}fields.summary`)}`);
  };

  const facts = Object.entries(FACTS).flatMap(([label, path]) =>
    field(path) ? `${label}: ${escapeHtml(field(path))}` : [],
  );
  const related = [
    ...items('subtasks').map((task) => issueLink(task, '')),
    ...items('issuelinks').map((link) => {
      const way = textAt(link, 'outwardIssue.key') ? 'outward' : 'inward';
      return `${escapeHtml(textAt(link, `type.${way}`))} ${issueLink(link, `${way}Issue.`)}`;
    }),
    ...items('attachment').map((file) => anchor(textAt(file, 'content'), textAt(file, 'filename'))),
  ];
  const comments = items('comment.comments').map((comment, at) => {
    const heading = `${textAt(comment, 'author.displayName')}, ${textAt(comment, 'created').slice(0, 10)}`;
    const body = textAt(issue, `renderedFields.comment.comments[${at}].body`) || escapeHtml(textAt(comment, 'body'));
    return `<h3>${escapeHtml(heading)}</h3><div>${body}</div>`;
  });
  const total = Number(field('comment.total'));
  const body = [
    list(facts),
    section('Description', textAt(issue, 'renderedFields.description') || escapeHtml(field('description'))),
    customSections(issue),
    related.length > 0 ? section('Links and attachments', list(related)) : '',
    section(total > comments.length ? `Comments (${comments.length} of ${total})` : 'Comments', comments.join('')),
  ];
  const title = `${textAt(issue, 'key')}: ${field('summary')}`;
  return htmlPage({ title, author: field('reporter.displayName'), date: field('updated') }, body.join(''));
}

/** An issue's own page, or a board or list on which it is selected. */
export function jiraPage(base: string, link: URL): ApiPage | undefined {
  const path = pathBelow(base, link);
  if (path === undefined) return undefined;
  const named = [/\/(?:browse|issues)\/([^/]+)\/?$/.exec(path)?.[1], link.searchParams.get('selectedIssue')];
  const key = named.find((candidate) => KEY.test(candidate ?? ''));
  if (!key) return undefined;
  return {
    urls: [`${base}/rest/api/2/issue/${key}?expand=renderedFields,names`],
    toHtml: (json) => toHtml(base, json),
  };
}
