import { escapeHtml } from '../../../common/escape-html.js';

/** Text that is already markup. */
export class Html {
  constructor(readonly markup: string) {}
}

type Value = Html | Html[] | string | number | false | undefined;

function markupOf(value: Value): string {
  if (Array.isArray(value)) return value.map(markupOf).join('');
  if (value instanceof Html) return value.markup;
  return escapeHtml(String(value === false ? '' : (value ?? '')));
}

/** Escapes every value but the result of another such template. */
export const html = (parts: TemplateStringsArray, ...values: Value[]) =>
  new Html(parts.reduce((all, part, index) => all + markupOf(values[index - 1]) + part));

/** Every address in a page is relative, so that it works under a `PUBLIC_URL` with a path. */
export const page = (title: string, script: string, side: Html, body: Html): string =>
  html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title} · websearch-gateway</title>
<link rel="icon" href="assets/icon.svg">
<link rel="stylesheet" href="assets/style.css">
<script type="module" src="assets/${script}.js"></script>
<header class="spread"><a class="brand" href="./"><img src="assets/icon.svg" alt="">websearch-gateway</a>${side}</header>
<main>${body}</main>
</html>`.markup;
