import { BlockWriter } from '../markdown/block-writer.js';
import type { Format } from './format.js';
import { numberFormats } from './office/cell-number.js';
import { partOf, propertiesOf, relationsOf } from './office/package.js';
import { flagOf } from './office/values.js';
import { readWorksheet, stringOf } from './office/worksheet.js';
import { writeGrid } from './parts/grid.js';
import { parseXml } from './parts/xml-tree.js';

const MAIN_PART = 'xl/workbook.xml';

export const xlsx: Format = {
  name: 'an Excel workbook',
  signature: (source) => source.holds(MAIN_PART),
  convert({ archive }) {
    const book = parseXml(archive.text(MAIN_PART));
    const relations = relationsOf(archive, MAIN_PART);
    const strings: string[] = [];
    parseXml(archive.text(partOf(relations, 'sharedStrings')), (node) => {
      if (node.name === 'si') strings.push(stringOf(node));
      return node.name === 'si';
    });
    const formats = numberFormats(parseXml(archive.text(partOf(relations, 'styles'))));
    const from1904 = flagOf(book.child('workbookPr')?.attribute('date1904'));

    const writer = new BlockWriter();
    for (const sheet of book.all('sheet')) {
      const part = relations.get(sheet.prefixed('id'))?.target ?? '';
      const rows = readWorksheet(archive.text(part), { strings, formats, from1904 }, relationsOf(archive, part));
      if (rows.length === 0) continue;
      const { name = 'Sheet', state = 'visible' } = sheet.attributes;
      writer.plainHeading(2, state === 'visible' ? name : `${name} (hidden)`);
      writeGrid(writer, rows);
    }
    return { ...propertiesOf(archive), markdown: writer.toString(), headings: writer.headings };
  },
};
