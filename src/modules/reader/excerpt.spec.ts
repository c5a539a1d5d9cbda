import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convertHtml } from '../extraction/html/convert-html.js';
import { excerptOf, wholeOf } from './excerpt.js';
import { chunksOf } from './passages/chunks.js';
import { Blocks } from './text/blocks.js';
import { Budget } from './text/budget.js';

const { signal } = new AbortController();
const plain = (markdown) => ({ markdown, headings: [] });
const converted = (html) => convertHtml(html, { url: 'https://example.org/', view: 'full' });
const take = (document, selection = {}, maxChars = undefined) =>
  excerptOf(document, { fragment: '', ...selection }, Budget.of(maxChars), signal);

async function partsOf(document, maxChars, selection) {
  const parts = [];
  for (let start = 0; start !== null; ) {
    const part = await take(document, { ...selection, start }, maxChars);
    parts.push(part.text);
    start = part.nextStart;
  }
  return parts;
}

describe('paging', () => {
  const piece = fc.constantFrom(
    '\n',
    '\n\n',
    '```\n',
    '~~~',
    '## Title\n\n',
    '| a | b |\n',
    'word ',
    'End. ',
    '😀',
    '汉字。',
    '> ',
  );
  const markdown = fc.array(piece, { maxLength: 150, size: 'max' }).map((pieces) => pieces.join(''));

  test('loses nothing, repeats nothing, keeps to the size and splits no character', async () => {
    const property = fc.asyncProperty(markdown, fc.integer({ min: 1, max: 200 }), async (text, size) => {
      const parts = await partsOf(plain(text), size);
      expect(parts.join('')).toBe(text);
      expect(parts.filter((part) => part.length > Math.max(size, 2) || !part.isWellFormed())).toEqual([]);
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });

  test('keeps every block whole that fits a part', async () => {
    const block = fc
      .tuple(fc.nat(2), fc.integer({ min: 1, max: 9 }))
      .map(
        ([kind, lines]) =>
          [
            `\`\`\`js\n${'run();\n\n'.repeat(lines)}\`\`\``,
            `| a |\n| - |${'\n| cell |'.repeat(lines)}`,
            'Go on. '.repeat(lines).trim(),
          ][kind],
      );
    const property = fc.asyncProperty(
      fc.array(block, { maxLength: 20 }),
      fc.integer({ min: 95, max: 300 }),
      async (blocks, size) => {
        let rest = blocks.map((text) => `${text}\n\n`);
        for (let part of await partsOf(plain(rest.join('')), size)) {
          for (; part; rest = rest.slice(1)) {
            expect(part.slice(0, rest[0].length)).toBe(rest[0]);
            part = part.slice(rest[0].length);
          }
        }
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });

  test('cuts a table that is longer than a part between rows', async () => {
    const parts = await partsOf(plain(`| a | b |\n| - | - |\n${'| one. two | three |\n'.repeat(50)}`), 130);
    for (const part of parts) expect(part).toMatch(/^\|.*\|\n$/s);
  });

  test('leaves no heading at the end of a part', async () => {
    const parts = await partsOf(plain(`${'a'.repeat(60)}\n\n## Next\n\n${'b'.repeat(60)}`), 100);
    expect(parts[1]).toMatch(/^## Next\n\nb/);
  });

  test('a start past the end is refused', async () => {
    await expect(take(plain('short'), { start: 5 })).rejects.toMatchObject({ code: 'invalid_input' });
  });
});

describe('headings', () => {
  const manual = converted(`<h1>Manual</h1><p>Intro</p>
    <h2 id="tux">Linux</h2><p>Penguins</p><h3>1.1 Setup</h3><p>Use apt</p>
    <h2>Windows</h2><h3>2.1 Setup</h3><p>Use winget</p><h2>Größe &amp; Gewicht</h2><p>Schwer</p>`);

  test.each([
    ['Linux', '## Linux\n\nPenguins\n\n### 1.1 Setup\n\nUse apt'],
    ['## linux', '## Linux\n\nPenguins\n\n### 1.1 Setup\n\nUse apt'],
    ['#tux', '## Linux\n\nPenguins\n\n### 1.1 Setup\n\nUse apt'],
    ['setup', '### 1.1 Setup\n\nUse apt'],
    ['Windows > Setup', '### 2.1 Setup\n\nUse winget'],
  ])('the section %s ends at the next heading of its rank', async (section, text) => {
    expect(await take(manual, { section })).toMatchObject({ text, totalChars: text.length, nextStart: null });
  });

  test.each([
    ['setup', 1],
    ['2.1 Setup', 0],
    ['Windows > Setup', 0],
    ['Linux', 0],
  ])('the section %s has %i namesakes', async (section, namesakes) => {
    expect(await take(manual, { section })).toMatchObject({ namesakes });
  });

  test('a section comes in parts like a page', async () => {
    const { text } = await take(manual, { section: 'Windows' });
    expect((await partsOf(manual, 15, { section: 'Windows' })).join('')).toBe(text);
  });

  test.each([
    ['#tux', '## Linux'],
    ['#gr%C3%B6%C3%9Fe--gewicht', '## Größe'],
    ['#/windows', '# Manual'],
    ['#%E0%A4%A', '# Manual'],
  ])('the fragment %s starts at %s', async (fragment, first) => {
    expect((await take(manual, { fragment })).text.slice(0, first.length)).toBe(first);
  });

  test('each start in the outline leads to its heading', async () => {
    const lines = [...(await take(manual, { format: 'outline' })).text.matchAll(/^(.*) \(start=(\d+)\)$/gm)];
    expect(lines).toHaveLength(6);
    for (const [, heading, start] of lines) expect(manual.markdown.startsWith(heading, Number(start))).toBe(true);
  });

  test('an outline that is too long for the first part loses its deepest level', async () => {
    const chapter = (n) => `<h2>Chapter ${n}</h2>${'<h3>Detail</h3><p>Some text.</p>'.repeat(40)}`;
    const { text, outline } = await take(converted([1, 2, 3, 4].map(chapter).join('')), {}, 1000);
    expect(outline.match(/^#+ \w+/gm)).toEqual(Array(4).fill('## Chapter'));
    expect(text.length + outline.length).toBeLessThanOrEqual(1000);
  });
});

describe('a query', () => {
  const filler = (sentence) =>
    Array.from({ length: 30 }, (_, n) => `<h2>${n}</h2><p>${sentence.repeat(4)}</p>`).join('');
  const ENGLISH = filler('The office is open on weekdays and the staff are glad to help. ');
  const GERMAN = filler('Die Mitarbeiter der Abteilung treffen sich jeden Montag im Büro. ');
  const CHINESE = filler('公司员工每周一在会议室开会，讨论本周的工作安排。');

  test.each([
    [
      'other forms of a word',
      ENGLISH,
      'How do I renew expired certificates?',
      'Renewal of a certificate before it expires takes a day.',
    ],
    ['a member of a compound', GERMAN, 'Wann verfällt mein Urlaub?', 'Der Resturlaubsanspruch endet am 31. März.'],
    [
      'a compound by its members',
      GERMAN,
      'Reisekostenabrechnung',
      'Die Abrechnung der Kosten einer Reise erfolgt online.',
    ],
    ['umlauts written out', GERMAN, 'Kuendigung Strasse', 'Die Kündigung geht an die Straße des Friedens.'],
    ['Chinese', CHINESE, '员工的年假有多少天？', '入职满一年可享受十五天带薪年假。'],
    ['Latin letters within Chinese', CHINESE, 'vpn', '在家办公请先连接VPN客户端。'],
    ['Japanese', CHINESE, 'パスワードの変更方法', '設定画面でパスワードを変更できます。'],
  ])('finds %s', async (_, around, query, answer) => {
    const document = converted(`<h1>Guide</h1>${around}<h2>Here</h2><p>${answer}</p>${around}`);
    const { text } = await take(document, { query });
    expect(text.split('\n', 2)).toEqual([`[Guide > Here | start=${document.markdown.indexOf(answer)}]`, answer]);
  });

  const PERKS = [
    'Employees can park their cars in the garage behind the building.',
    'Employees can eat lunch and snacks in the cafeteria on the roof.',
    'Employees can see a physician at the clinic when they are ill.',
  ];
  test.each([
    ['Where do employees leave a vehicle?', 'garage'],
    ['Where do employees get meals?', 'cafeteria'],
    ['Is there a doctor for employees?', 'clinic'],
  ])('tells apart by their meaning the passages that have the same of its words: %s', async (query, place) => {
    const document = converted(ENGLISH + PERKS.map((perk) => `<h2>Perk</h2><p>${perk}</p>`).join(''));
    expect((await take(document, { query })).text.split('\n')[1]).toContain(place);
  });

  const MANUAL = filler(
    'The client is told the max size of a body, and it can reach version 2 in 3 steps or 1. Plan C is to use C. ',
  );
  test.each([
    ['What does client_max_body_size do?', 'Set <code>client_max_body_size</code>.'],
    ['client_max_body_size是什么', 'Set client_max_body_size.'],
    ['version 2.3.1', 'Fixed in 2.3.1.'],
    ['Can I use C++?', 'Only C++.'],
    ['How do I reach IT?', 'Call IT.'],
    ['What does then() do?', 'Call <code>then()</code>.'],
    ['??', 'Write a ?? b.'],
    ['max body size', 'Mind the <b>max</b> body size.'],
    ['the step "told the client"', 'We told the client.'],
    ['email', 'Send an e-mail.'],
    ['Wi-Fi', 'Join the WiFi.'],
    ['1500', 'Pay 1,500 dollars.'],
    ['constructor', 'Call the constructor.'],
  ])('puts the exact match for %s before passages that are full of its words', async (query, answer) => {
    const near = '<h2>Near</h2><p>Not 2.3.10, 1.2.3.1, C# or my_client_max_body_size.</p>';
    const document = converted(`${MANUAL}${near}<h2>Here</h2><p>${answer}</p>${MANUAL}`);
    expect((await take(document, { query })).text).toMatch(/^\[Here /);
  });

  test('for a code does not match a code that begins alike', async () => {
    expect(await take(converted(`${ENGLISH}<p>E40171 is a fault.</p>`), { query: 'E40172' })).toMatchObject({
      passages: 0,
    });
  });

  test('may hold any punctuation', async () => {
    const property = fc.asyncProperty(fc.string({ minLength: 1 }), async (noise) => {
      const query = `${noise} office ${noise}`.trim();
      const { text } = await take(plain(`${'The office is open.\n\n'.repeat(300)}A b ${query} c d`), { query });
      expect(text).toContain('office');
    });
    await fc.assert(property, { seed: 4, numRuns: 100 });
  });

  test('that asks how many prefers a passage with a number', async () => {
    const document = converted(`${ENGLISH}<h2>A</h2><p>Leave days are many.</p><h2>B</h2><p>Leave days are 30.</p>`);
    expect((await take(document, { query: 'How much leave is there?' })).text).toMatch(/^\[B /);
  });

  test('matches the headings above a passage', async () => {
    const document = converted(
      `${ENGLISH}<h2>Linux</h2><h3>Setup</h3><p>Use apt</p><h2>Windows</h2><h3>Setup</h3><p>Use winget</p>`,
    );
    expect((await take(document, { query: 'windows setup' })).text).toMatch(/^\[Windows > Setup .*\nUse winget/);
    expect((await take(document, { query: 'setup', section: 'Linux' })).text).not.toContain('winget');
  });

  test('gives a table’s rows their head, and code its fences', async () => {
    const rows = Array.from({ length: 300 }, (_, n) => `| part${n} | ${n} |`).join('\n');
    const code = Array.from({ length: 300 }, (_, n) => `call${n}();`).join('\n');
    const document = plain(`| Part | Price |\n| --- | --- |\n${rows}\n\n\`\`\`\n${code}\n\`\`\``);
    expect((await take(document, { query: 'part150' }, 700)).text).toMatch(
      /\]\n\| Part \| Price \|\n\| --- .*\| part150 /s,
    );
    expect((await take(document, { query: 'call150' }, 700)).text).toMatch(/\]\n```\n.*call150.*\n```$/s);
  });

  test('finds a table’s row by a number and its column', async () => {
    const row = (year) => `| ${year} | Ann | Bob |\n`;
    const rows = Array.from({ length: 200 }, (_, n) => row(1800 + n)).join('');
    const prose = 'The prize for literature is won by a writer.\n\n'.repeat(50);
    const document = plain(`${prose}| Year | Physics | Literature |\n| --- | --- | --- |\n${rows}`);
    const { text } = await take(document, { query: 'Who won the prize for literature in 1957?' }, 500);
    expect(text).toContain(row(1957).trim());
  });

  test('gives whole sentences, links and listings, each where its start says', async () => {
    const sentence = fc.constantFrom(
      'The office is closed on most of the public holidays. ',
      'Ask at [the desk. Or the office](https://example.org/desk) for a key. ',
      'Mail arrives at noon.\n\n',
      'Run this.\n\n```\nopen office. Now\n\nclose office\n```\n\n',
    );
    const property = fc.asyncProperty(fc.array(sentence, { minLength: 60, maxLength: 120 }), async (sentences) => {
      const markdown = sentences.join('');
      const parts = (await take(plain(markdown), { query: 'office key' }, 1600)).text.split(/\[start=(\d+)\]\n/);
      expect(parts.length).toBeGreaterThan(1);
      for (let at = 1; at < parts.length; at += 2) {
        const passage = parts[at + 1].trim();
        expect(markdown.startsWith(passage, Number(parts[at]))).toBe(true);
        expect(passage).toMatch(
          /^(?:The|Ask|Mail|Run|```\nopen).*(?:holidays\.|key\.|noon\.|this\.|close office\n```)$/s,
        );
      }
    });
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });

  test('takes no longer for a long run of blank lines', async () => {
    const before = performance.now();
    await take(plain(`office${'\n'.repeat(100_000)}| - | office |`), { query: 'office' });
    expect(performance.now() - before).toBeLessThan(2000);
  });

  test('tells a row that begins with a minus from the rule under a table’s head', async () => {
    const rows = Array.from({ length: 300 }, (_, n) => `| -${n} | part${n} |\n`).join('');
    const { text } = await take(plain(`| Delta | Part |\n| --- | --- |\n${rows}`), { query: 'part150' });
    expect(text).toContain('| part150 |');
    expect(text).not.toContain('| part110 |');
  });

  const chunked = (markdown) =>
    Array.from(chunksOf(markdown, new Blocks(markdown), wholeOf(plain(markdown)), 800), ({ start, end }) =>
      markdown.slice(start, end),
    );

  test.each([
    ['a question from its answer', '**What if I lose my token on a trip?**\n\nCall the desk at once.\n\n'],
    ['a line from what it announces', 'To stop the writers, run:\n\n```\nstop\n```\n\n'],
    ['a wrapped sentence', 'The period of notice that applies is\nthree months, counted from\nthe first day.\n\n'],
    ['bold text', '**Ask the custodian. She keeps the ledger.** '],
    ['inline code', 'Run `echo done. Then exit` there. '],
    ['a Chinese link', '详见[休假制度。第二版](https://example.org/)。'],
    ['a Japanese quotation from its closing mark', '「設定画面で変更できます。」'],
  ])('never cuts %s', (_, whole) => {
    for (let length = 0; length < 300; length += 3) {
      const chunks = chunked(`${'So'.padEnd(length, 'o')}. ${whole}${'Then more is said of it. '.repeat(20)}`);
      expect(chunks.filter((chunk) => chunk.includes(whole))).toHaveLength(1);
    }
  });

  test('keeps the end of a long listing apart from the text below it', () => {
    expect(chunked(`\`\`\`\n${'call(it);\n'.repeat(84)}\`\`\`\n\nAsk the custodian.`).at(-1)).toBe(
      'Ask the custodian.',
    );
  });

  const tableOf = (columns, indent = '') => {
    const row = (cell) => `${indent}| ${Array.from({ length: columns }, (_, n) => cell(n)).join(' | ')} |\n`;
    const head = row((n) => `Column heading ${n}`) + row(() => '---');
    return { head, rows: Array.from({ length: 99 }, (_, r) => row((n) => (n ? '-' : `host${r}`))).join('') };
  };

  test.each([
    ['a wide table', '', tableOf(30)],
    ['a table in a list', '- Rates\n\n', tableOf(2, '  ')],
    ['a table in a quote', '> Rates\n>\n', tableOf(2, '> ')],
    ['a table right below a line', '| Other |\n| - |\n| one |\nRates:\n', tableOf(2)],
  ])('gives the rows of %s their head', async (_, above, { head, rows }) => {
    const { text } = await take(plain(above + head + rows), { query: 'host77' });
    expect(text).toContain('| host77 |');
    expect(text.slice(text.indexOf('\n') + 1).slice(0, head.length)).toBe(head);
  });

  test('gives up a table’s head before the row that matches', async () => {
    const { head, rows } = tableOf(30);
    expect((await take(plain(head + rows), { query: 'host77' }, 250)).text).toContain('| host77 |');
  });

  test.each([
    ['10. ', '    '],
    ['> ', '> '],
  ])('fences the middle of a listing that begins after "%s" as deep as its lines', async (first, indent) => {
    const code = Array.from({ length: 300 }, (_, n) => `${indent}call${n}();\n`).join('');
    const { text } = await take(plain(`${first}\`\`\`js\n${code}${indent}\`\`\``), { query: 'call150' }, 700);
    const lines = text.split('\n');
    expect([lines[1], lines.at(-1)]).toEqual(Array(2).fill(`${indent}\`\`\``));
  });

  test('that finds the first step of a procedure gives the others too, as far as there is room', async () => {
    const steps = Array.from({ length: 8 }, (_, n) => `<li>Turn valve ${n}. ${'Wait until it is quiet. '.repeat(5)}`);
    const document = converted(
      `${ENGLISH}<p>To drain the boiler:</p><ol>${steps.join('')}</ol><p>Lunch is at noon.</p>`,
    );
    const { text, passages } = await take(document, { query: 'drain boiler' });
    expect(text).toMatch(/To drain.*valve 7\.[^\n]*$/s);
    expect(passages).toBe(1);
  });

  test('leaves out a heading’s underline with the heading', async () => {
    const document = { markdown: 'Boiler\n------\n\nDrain it.', headings: [{ level: 2, text: 'Boiler', offset: 0 }] };
    expect((await take(document, { query: 'boiler' })).text).toBe('[Boiler | start=15]\nDrain it.');
  });

  test('that matches only filler gives the outline instead', async () => {
    const excerpt = await take(converted(ENGLISH), { query: 'Where is the zeppelin?' });
    expect(excerpt).toMatchObject({ text: '', passages: 0, outline: expect.stringContaining('## 29') });
  });

  test('keeps to any budget, whatever it holds', async () => {
    const document = converted(ENGLISH + CHINESE);
    const property = fc.asyncProperty(
      fc.string({ unit: 'binary' }),
      fc.integer({ min: 1, max: 3000 }),
      async (noise, size) => {
        const { text } = await take(document, { query: `office 会议 ${noise}` }, size);
        expect(text.length).toBeLessThanOrEqual(size);
        if (size > 20) expect(text).not.toBe('');
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });

  test('over a huge page gives way to other work, and stops when cancelled', async () => {
    const controller = new AbortController();
    const document = plain('The office is open.\n\n'.repeat(100_000));
    const ranking = excerptOf(document, { fragment: '', query: 'office' }, Budget.of(), controller.signal);
    setImmediate(() => controller.abort(new Error('cancelled')));
    await expect(ranking).rejects.toThrow('cancelled');
  });
});
