import { describe, expect, it } from 'vitest';
import { convertHtml } from '../convert-html.js';

const main = (html: string, path = '/page') =>
  convertHtml(html, { url: `https://corp.example${path}`, view: 'main' }).markdown;
const many = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => item(index)).join('');
const links = (label: string, count = 8) =>
  `<ul>${many(count, (n) => `<li><a href="/${n}">${label} ${n}</a></li>`)}</ul>`;
const prose = (count: number) =>
  many(
    count,
    (n) =>
      `<p>Paragraph ${n} explains how the database is restored from last night's backup, who must approve it, and what to check afterwards.</p>`,
  );

/** Text that must stay starts with KEEP, and text that must go with CHROME. */
function expectOnlyContent(html: string, path?: string): void {
  const markdown = main(html, path);
  expect(markdown.match(/KEEP \w+/g)).toEqual(html.match(/KEEP \w+/g));
  expect(markdown).not.toContain('CHROME');
}

const body = (paragraphs: number) => `<p>KEEP intro</p>${prose(paragraphs)}
  <h2>KEEP heading</h2><ol><li>KEEP step</li><li>KEEP step</li><li>KEEP step</li></ol>
  <table><tr><th>KEEP host<th>KEEP state<tr><td><a href="/db1">KEEP db1</a><td>KEEP up<tr><td>KEEP db2<td>KEEP up</table>
  <div class="highlight"><pre>KEEP code</pre></div>
  <div class="admonition warning"><p class="admonition-title">KEEP warning</p><p>KEEP careful</p></div>
  <details><summary>KEEP summary</summary><p>KEEP folded</p></details>
  <div role="tabpanel" hidden><p>KEEP tab</p></div>
  <section id="cookies"><h2>KEEP cookies</h2><p>KEEP session</p></section>
  <h2>KEEP also</h2>${links('KEEP runbook', 3)}`;
const TITLE = '<h1>KEEP title</h1>';

const SITES: Record<string, (content: string) => string> = {
  'a page with landmarks': (
    content,
  ) => `<a class="skip-link" href="#m">CHROME skip</a><header><a href="/">CHROME home</a><nav>${links('CHROME')}</nav></header>
    <main id="m"><article>${TITLE}${content}</article></main><aside>${links('CHROME')}</aside>
    <div class="cookie-banner"><p>CHROME We use cookies to improve your experience of this site.</p><button>CHROME accept</button></div><footer><p>CHROME © Acme</p></footer>`,
  Confluence: (
    content,
  ) => `<header id="header"><nav class="aui-header">${links('CHROME')}</nav></header><div class="ia-splitter"><div class="ia-fixed-sidebar">${links('CHROME')}</div>
    <div id="main" class="aui-page-panel"><div id="main-header"><div id="breadcrumb-section">${links('CHROME', 2)}</div><h1 id="title-text"><a href="/page">KEEP title</a></h1></div>
    <div id="content" class="page view"><div id="main-content" class="wiki-content">${content}</div></div></div></div><div id="footer" role="contentinfo">CHROME Powered by Confluence</div>`,
  MediaWiki: (
    content,
  ) => `<div id="content" class="mw-body" role="main">${TITLE}<div id="bodyContent"><div id="mw-content-text"><div class="mw-parser-output">
    <div id="toc" class="toc" role="navigation">${links('CHROME')}</div>${content}<span class="mw-editsection">CHROME edit</span></div>
    <div class="printfooter">CHROME Retrieved from</div></div><div id="catlinks" class="catlinks">${links('CHROME', 2)}</div></div></div><div id="mw-navigation">${links('CHROME')}</div>`,
  Sphinx: (
    content,
  ) => `<div class="related" role="navigation">${links('CHROME', 3)}</div><div class="document"><div class="documentwrapper"><div class="bodywrapper">
    <div class="body" role="main"><section id="navigation-menu">${TITLE}${content}</section></div></div></div><div class="sphinxsidebar" role="navigation">${links('CHROME')}</div></div><div class="footer">CHROME Created using Sphinx</div>`,
  MkDocs: (
    content,
  ) => `<header class="md-header"><nav>CHROME docs</nav></header><main class="md-main"><div class="md-sidebar"><nav class="md-nav">${links('CHROME', 40)}</nav></div>
    <div class="md-content"><article class="md-content__inner md-typeset">${TITLE}${content}</article></div></main><footer class="md-footer">CHROME Made with MkDocs</footer>`,
  GitLab: (
    content,
  ) => `<aside class="super-sidebar">${links('CHROME', 20)}</aside><div class="layout-page page-with-super-sidebar"><nav class="breadcrumbs">${links('CHROME', 2)}</nav>
    <main class="content" id="content-body">${TITLE}<div class="js-wiki-page-content md">${content}</div></main></div>`,
  'SharePoint, in one form': (
    content,
  ) => `<form id="aspnetForm"><input type="hidden" name="__VIEWSTATE" value="CHROME"><div id="suiteBar" class="ms-dialogHidden">${links('CHROME', 4)}</div>
    <div id="s4-workspace"><div id="sideNavBox" class="ms-core-navigation">${links('CHROME')}</div><div id="contentBox">${TITLE}<div class="ms-rtestate-field">${content}</div></div></div></form>`,
  'a layout table': (content) =>
    `<table><tr><td width="150">${links('CHROME', 12)}</td><td>${TITLE}${content}</td></tr></table>`,
  'a wrapper named after its sidebar': (content) =>
    `<div class="sidebar-layout menu-open"><div class="sidebar">${links('CHROME')}</div><div>${TITLE}${content}</div></div>`,
};

describe.each(Object.entries(SITES))('%s', (_, site) => {
  it.each([1, 6, 40])('keeps all content and no furniture, around %i paragraphs', (count) =>
    expectOnlyContent(site(body(count))),
  );
});

describe('kinds of page', () => {
  const frame = (content: string) => `<nav>${links('CHROME')}</nav>${content}<footer>CHROME</footer>`;
  const replies = many(
    6,
    (n) =>
      `<div class="comment"><div class="comment-body"><p>MARK reply${n}: we saw the same fault after the upgrade, and clearing the cache fixed it for us.</p></div></div>`,
  );

  it('keeps the links of an index page', () => {
    expectOnlyContent(frame(`<div>${TITLE}<h2>KEEP forms</h2>${links('KEEP form', 40)}</div>`));
    expectOnlyContent(frame(`<main>${TITLE}${prose(8)}<div class="links">${links('KEEP form', 40)}</div></main>`));
  });

  it('keeps the replies in a thread or a ticket', () => {
    const thread = frame(
      `<main>${TITLE}${prose(2)}<div id="comments">${replies.replaceAll('MARK', 'KEEP')}</div></main>`,
    );
    for (const path of ['/forum/thread/12', '/browse/OPS-12', '/team/app/-/issues/12']) expectOnlyContent(thread, path);
  });

  it("keeps a ticket's fields", () => {
    const fields = '<ul class="property-list"><li><strong>KEEP Status</strong> <span>KEEP Open</span></li></ul>';
    const people = '<div id="viewissuesidebar"><dl><dt>KEEP Assignee</dt><dd>KEEP Ada</dd></dl></div>';
    const toolbar = `<div class="aui-toolbar2">${links('CHROME', 4)}</div>`;
    expectOnlyContent(
      frame(
        `<div class="issue-container">${TITLE}${toolbar}<div class="issue-body-content">${fields}<div class="user-content-block">${prose(8)}</div>${people}</div></div>`,
      ),
      '/browse/OPS-12',
    );
  });

  it('leaves out the comments, share bar and teasers after an article', () => {
    const extras = `<div class="share-bar">${links('CHROME', 3)}</div><div class="related-posts"><h3>CHROME more</h3>${links('CHROME', 4)}</div>`;
    expectOnlyContent(
      frame(
        `<article>${TITLE}${prose(12)}${extras}</article><div id="comments">${replies.replaceAll('MARK', 'CHROME')}</div>`,
      ),
    );
  });

  it.each([
    '<dl><dt>KEEP term<dd>KEEP meaning</dl>',
    '<figure><img src="a.png" alt="KEEP chart"><figcaption>KEEP caption</figcaption></figure>',
    '<blockquote><p>KEEP quote</p><footer>KEEP source</footer></blockquote>',
    '<aside class="note"><p>KEEP note</p></aside>',
    '<div class="card"><h3><a href="/x">KEEP card</a></h3><span>KEEP price</span></div>',
    '<div class="accordion"><button aria-controls="a">KEEP question</button><div id="a" hidden>KEEP answer</div></div>',
    '<button aria-controls="a">KEEP question</button><div id="a" aria-hidden="true" hidden><p>KEEP answer</p></div>',
    '<h3><button aria-expanded="false">KEEP question</button></h3><div aria-hidden="true" hidden><p>KEEP answer</p></div>',
    '<h3><button aria-expanded="true">KEEP question</button></h3><div hidden><p>CHROME draft</p></div><p>KEEP answer</p>',
    '<h3>KEEP title <button aria-expanded="false" aria-haspopup="true"></button></h3><div hidden><p>CHROME draft</p></div><p>KEEP text</p>',
    '<h3>KEEP title <button aria-expanded="false" aria-controls="tip"></button></h3><div hidden><p>CHROME draft</p></div><p>KEEP text</p>',
    '<p>KEEP text <button aria-controls="onetrust-pc"></button></p><div id="onetrust-pc" aria-hidden="true" hidden><p>CHROME Choose what we may store.</p></div>',
    '<h3><button aria-expanded="false">KEEP question</button></h3><p class="sr-only">CHROME hint</p><p>KEEP text</p>',
    '<h3><button aria-expanded="false">KEEP question</button></h3><div style="font-size:0">CHROME order</div><p>KEEP text</p>',
    '<h3><button aria-expanded="false">KEEP question</button></h3>KEEP answer<div hidden>CHROME draft</div>',
    '<h3 hidden><button aria-expanded="false">CHROME question</button></h3><div hidden>CHROME answer</div>',
    '<table class="menu"><tr><th>KEEP day<th>KEEP dish<tr><td>KEEP Monday<td>KEEP soup</table>',
    '<aside><p>KEEP aside</p></aside>',
    '<aside class="starlight-aside--danger"><p>KEEP danger</p></aside>',
    '<div class="sidebar"><p class="title">KEEP box</p><p>KEEP background</p></div>',
    '<div class="panel"><div class="panel-body">KEEP limit</div><div class="panel-footer">KEEP date</div></div>',
    '<ul><li><label><input type="checkbox"> KEEP task</label></ul>',
    '<div class="code"><div><span class="comment">KEEP remark</span></div><div>KEEP call</div></div>',
    '<p>KEEP policy: we use cookies to hold the session.</p>',
    '<div><div><div><div><div>KEEP deep</div></div></div></div></div>',
  ])('keeps the inset %s', (inset) => {
    expectOnlyContent(frame(`<main>${TITLE}${prose(8)}${inset}${prose(8)}${inset}</main>`));
  });

  it.each([
    '<div style="position:fixed">CHROME We use cookies to give you the best experience. <button>CHROME</button></div>',
    '<aside><p>CHROME Our company has made fine widgets since 1921 and serves customers in forty countries.</p></aside>',
    '<div class="ad">CHROME Buy the best mattress today and save forty percent on your first order.</div>',
    '<header><p>CHROME Acme intranet, your daily source of news</p></header>',
    '<p aria-hidden="true">CHROME A sentence that is meant for no reader at all.</p>',
  ])('leaves out %s beside a short text', (furniture) => {
    expectOnlyContent(frame(`${furniture}<div>${TITLE}${prose(3)}</div>`));
  });

  it.each([
    `<div>${links('CHROME').replace('/0', '/')}</div><div><h2>KEEP heading</h2>${prose(1)}</div>`,
    `<div><a href="/index.html">CHROME home</a> | <a href="/teams">CHROME teams</a></div><div>KEEP note</div>`,
    `<table><tr><td><a href="/Default.aspx">CHROME</a><br><a href="/t">CHROME</a><td><b>KEEP note</b>${prose(1)}</table>`,
    `${links('CHROME').replace('/0', '/')}${links('KEEP form')}`,
    `${links('KEEP form')}${prose(1)}`,
    links('KEEP form').replace('/0', '/'),
    `${links('KEEP page', 30).replace('/0', '/')}${prose(1)}`,
    `<p>KEEP note: the <a href="/">KEEP intranet</a> moves on Friday.</p>${prose(1)}`,
  ])('tells a menu from an index on a short page with no title (%#)', (html) => {
    expectOnlyContent(html);
  });

  it('keeps deeply wrapped prose within the text, whatever its id says', () => {
    const wrapped = '<div id="receive-and-reply-to-comments"><div><div><div><p>KEEP nested</p></div></div></div></div>';
    expectOnlyContent(frame(`<main>${TITLE}${prose(8)}${wrapped}${prose(8)}</main>`));
  });

  it('leaves out a sidebar that is longer than the note beside it', () => {
    const sidebar = `<div class="sidebar"><h3>CHROME about</h3>${prose(1).replace('<p>', '<p>CHROME ')}</div>`;
    expectOnlyContent(`<article>${TITLE}<p>KEEP closed</p></article>${sidebar}`);
  });

  it('keeps a menu that is all a page has under its title', () => {
    expectOnlyContent(`${TITLE}<nav>${links('KEEP team', 12)}</nav>`);
  });

  it('keeps every item of a list of links, and an attachment after the text', () => {
    const columns = many(3, (n) => `<div class="col"><h3>KEEP group</h3>${links(`KEEP form${n}`, 6)}</div>`);
    expectOnlyContent(frame(`${TITLE}${prose(6)}<div class="cols">${columns}</div>`));
    expectOnlyContent(frame(`<div>${TITLE}<div>${prose(9)}</div><div><a href="/rota.doc">KEEP rota</a></div></div>`));
  });

  it('keeps the comments on a wiki page, and a title marked by its role', () => {
    const comment = '<div class="comment"><div class="comment-content wiki-content"><p>KEEP outdated</p></div></div>';
    expectOnlyContent(
      frame(`<div role="heading" aria-level="1">KEEP title</div><div class="wiki-content">${prose(8)}</div>${comment}`),
    );
  });

  it('keeps the line under the title of a manual page', () => {
    const name = '<h2>KEEP name</h2><div><p>KEEP clean - Remove untracked files from the working tree</p></div>';
    expectOnlyContent(frame(`<div id="header">${TITLE}${name}</div><div id="content">${prose(20)}</div>`));
  });

  it('reads a record that is shown as a form', () => {
    const owner = '<table><tr><td>KEEP owner<td><input readonly value="KEEP Ada"></table>';
    const secrets = '<input readonly type="password" value="CHROME"><input disabled hidden value="CHROME">';
    expectOnlyContent(
      frame(`<form>${TITLE}${owner}<div><label>KEEP centre</label><div>KEEP 4711</div></div>${secrets}</form>`),
    );
  });

  it('leaves blocks open at a link within a link', () => {
    const hidden = '<a href="/a"><div hidden><a href="/b">CHROME link</a> CHROME text</div></a>';
    expect(main(`${TITLE}${hidden}<p>Plain</p>`)).toBe('# KEEP title\n\nPlain');
  });

  it('leaves out a bare "Read more"', () => {
    expect(main(`<main>${TITLE}${prose(4)}<p><a href="/x">Read more</a></p></main>`)).not.toContain('Read more');
  });

  it('keeps short Chinese paragraphs', () => {
    expectOnlyContent(
      `<div class="top">${links('CHROME 首页')}</div><div class="box">${TITLE}${many(12, (n) => `<p>KEEP p${n} 员工出差前须提交申请，经部门经理批准后方可订票。</p>`)}</div>`,
    );
  });

  it('writes a section once when the page has a copy for small screens', () => {
    const markdown = main(
      `<main>${TITLE}<div class="desktop">${prose(4)}</div><div class="mobile">${prose(4)}</div></main>`,
    );
    expect(markdown.match(/Paragraph 2/g)).toHaveLength(1);
  });

  it('keeps a warning that each step repeats', () => {
    const step = `<h2>KEEP step</h2><p>KEEP warning: ${'make sure that the power is off before you touch any part. '.repeat(5)}</p>`;
    expectOnlyContent(frame(`<main>${TITLE}${step.repeat(5)}</main>`));
  });

  it('keeps a picture after a short text, and not the logo before the menu', () => {
    const markdown = main(
      `<img alt="Logo" src="/l.png">${frame(`${TITLE}<p>The plan:</p><img alt="Rack" src="/r.png">`)}`,
    );
    expect(markdown).toBe('# KEEP title\n\nThe plan:\n\n![Rack](https://corp.example/r.png)');
  });

  it('keeps pictures in the text and the notes that it cites', () => {
    const markdown = main(
      frame(`<article>${TITLE}${prose(6)}<figure><img alt="Rack plan" src="/r.png"></figure><p>So it is.<sup><a href="#n1">1</a></sup></p>${prose(6)}
      <footer class="footnotes"><ol><li id="n1">Audit, 2025.</li></ol></footer></article>`),
    );
    expect(markdown).toContain('![Rack plan](https://corp.example/r.png)');
    expect(markdown).toContain('[^1]: Audit, 2025.');
  });
});
