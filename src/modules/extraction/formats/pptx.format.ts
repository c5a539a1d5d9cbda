import { BlockWriter } from '../markdown/block-writer.js';
import { escapeText } from '../markdown/escape.js';
import type { Format } from './format.js';
import { partOf, propertiesOf, relationsOf } from './office/package.js';
import { plainTextOf, roleOf, SlideWriter } from './office/slide.js';
import { flagOf } from './office/values.js';
import { parseXml } from './parts/xml-tree.js';

const MAIN_PART = 'ppt/presentation.xml';

export const pptx: Format = {
  name: 'a PowerPoint presentation',
  signature: (source) => source.holds(MAIN_PART),
  convert({ archive }) {
    const parts = relationsOf(archive, MAIN_PART);
    const writer = new BlockWriter();
    const order = parseXml(archive.text(MAIN_PART)).child('sldIdLst')?.children ?? [];
    order.forEach((entry, index) => {
      const part = parts.get(entry.prefixed('id'))?.target ?? '';
      const slide = parseXml(archive.text(part));
      const relations = relationsOf(archive, part);
      const title = slide.all('sp').find((shape) => /^(?:title|ctrTitle)$/.test(roleOf(shape)));
      const label = `Slide ${index + 1}${flagOf(slide.attribute('show'), true) ? '' : ' (hidden)'}`;
      const text = title && plainTextOf(title);
      writer.plainHeading(2, text ? `${label}: ${text}` : label, [`slide=${index + 1}`]);
      new SlideWriter(writer, archive, relations, title).write(slide);

      const shapes = parseXml(archive.text(partOf(relations, 'notesSlide'))).all('sp');
      const notes = shapes
        .filter((shape) => roleOf(shape) === 'body')
        .map(plainTextOf)
        .join(' ');
      if (notes.trim()) writer.block(escapeText(`Speaker notes: ${notes}`));
    });
    return { ...propertiesOf(archive), markdown: writer.toString(), headings: writer.headings };
  },
};
