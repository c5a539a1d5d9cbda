import { deflateSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';

export const zip = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));

/** Each is `[id, kind, target]`. */
const relations = (list) =>
  `<Relationships>${list
    .map(([id, kind, target]) => {
      const mode = kind === 'hyperlink' ? ' TargetMode="External"' : '';
      return `<Relationship Id="${id}" Type="urn:relationships/${kind}" Target="${target}"${mode}/>`;
    })
    .join('')}</Relationships>`;

export const wordParagraph = (text, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;

/** `parts` gives the XML inside `styles`, `numbering` or `footnotes`. The relation `link` is a hyperlink. */
export const docx = (body, parts = {}) =>
  zip({
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
    'word/_rels/document.xml.rels': relations([
      ['link', 'hyperlink', 'https://example.com/rates'],
      ...Object.keys(parts).map((kind) => [kind, kind, `${kind}.xml`]),
    ]),
    ...Object.fromEntries(
      Object.entries(parts).map(([kind, xml]) => [`word/${kind}.xml`, `<w:${kind}>${xml}</w:${kind}>`]),
    ),
  });

/** `sheets` maps a name to the XML inside its worksheet. Cell style n has the nth of `formats`. */
export function xlsx(sheets, { strings = [], formats = [], properties = '' } = {}) {
  const names = Object.keys(sheets);
  const each = (list, write) => list.map(write).join('');
  return zip({
    'xl/workbook.xml': `<workbook>${properties}<sheets>${each(names, (name, n) => `<sheet name="${name}" r:id="s${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations([
      ['t', 'sharedStrings', 'strings.xml'],
      ['f', 'styles', '/xl/styles.xml'],
      ...names.map((_name, n) => [`s${n}`, 'worksheet', `worksheets/${n}.xml`]),
    ]),
    'xl/strings.xml': `<sst>${each(strings, (text) => `<si><t>${text}</t></si>`)}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${each(formats, (code, n) => `<numFmt numFmtId="${164 + n}" formatCode='${code}'/>`)}</numFmts>
      <cellXfs><xf numFmtId="0"/>${each(formats, (_code, n) => `<xf numFmtId="${164 + n}"/>`)}</cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name, n) => [`xl/worksheets/${n}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
  });
}

export const sheetRow = (...texts) =>
  `<row>${texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('')}</row>`;

/** Each line is its text, or `[text, level]`. */
export const shape = (role, ...lines) =>
  `<p:sp><p:nvSpPr><p:nvPr><p:ph type="${role}"/></p:nvPr></p:nvSpPr><p:txBody>${lines
    .map((line) => [line].flat())
    .map(([text, level = 0]) => `<a:p><a:pPr lvl="${level}"/><a:r><a:t>${text}</a:t></a:r></a:p>`)
    .join('')}</p:txBody></p:sp>`;

/** The slides' files are numbered backwards, as after a reordering. */
export function pptx(slides) {
  const files = {
    'ppt/presentation.xml': `<p:presentation><p:sldIdLst>${slides.map((_slide, n) => `<p:sldId id="${256 + n}" r:id="s${n}"/>`).join('')}</p:sldIdLst></p:presentation>`,
    'ppt/_rels/presentation.xml.rels': relations(slides.map((_slide, n) => [`s${n}`, 'slide', `slides/${99 - n}.xml`])),
  };
  slides.forEach(({ shapes, notes = '' }, n) => {
    files[`ppt/slides/${99 - n}.xml`] = `<p:sld><p:cSld><p:spTree>${shapes}</p:spTree></p:cSld></p:sld>`;
    files[`ppt/slides/_rels/${99 - n}.xml.rels`] = relations([['n', 'notesSlide', `../notes/${n}.xml`]]);
    files[`ppt/notes/${n}.xml`] = `<p:notes>${shape('body', notes)}</p:notes>`;
  });
  return zip(files);
}

/** Draws text with its baseline `y` points below the top of the page. */
export const drawn = (text, x, y, size = 10) => `BT /Latin ${size} Tf ${x} ${800 - y} Td (${text}) Tj ET\n`;

/** In a font that is not embedded, so that only Adobe's character maps can read it. */
export const drawnJapanese = (text) =>
  `BT /Japanese 10 Tf 50 700 Td <${Buffer.from(text, 'utf16le').swap16().toString('hex')}> Tj ET\n`;

/** Each page is its drawing instructions. */
export function pdf(pages, { locked = false, link } = {}) {
  const annotations = link ? `/Annots[<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(${link})>>>>]` : '';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_page, n) => `${5 + 2 * n} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    `<</Type/Font/Subtype/Type0/BaseFont/Mincho/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0
      /BaseFont/Mincho/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>
      /FontDescriptor<</Type/FontDescriptor/FontName/Mincho/Flags 6>>>>]>>`,
    ...pages.flatMap((content, n) => {
      const stream = deflateSync(content, { level: 1 }).toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</Latin 3 0 R/Japanese 4 0 R>>>>${annotations}/Contents ${6 + 2 * n} 0 R>>`,
        `<</Filter/FlateDecode/Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, n) => {
    index += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${n + 1} 0 obj\n${object}\nendobj\n`;
  });
  const key = `<${'ab'.repeat(32)}>`;
  const lock = locked ? `/ID[${key}${key}]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>` : '';
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R${lock}>>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + index + trailer, 'latin1');
}

/** As much of an OLE compound file as tells what it holds. */
export const compoundFile = (stream) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(504), Buffer.from(stream, 'utf16le')]);
