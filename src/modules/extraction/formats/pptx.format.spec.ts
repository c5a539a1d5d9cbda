import { expect, test } from 'vitest';
import { pptx, shape } from '../../../../bench/documents/writers.mjs';
import { converted } from '../../../../test/support/conversion.js';

test('gives the slides in the order of the show, with titles, nested bullets, tables and notes', async () => {
  const cell = (text) => `<a:tc><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:tc>`;
  const { markdown, headings } = await converted(
    pptx([
      {
        shapes: shape('body', 'Grow', ['Hire', 1]) + shape('title', 'Goals') + shape('sldNum', '1'),
        notes: 'Be brief.',
      },
      { shapes: `<a:tbl><a:tr>${cell('Year')}${cell('Staff')}</a:tr></a:tbl>` },
    ]),
  );
  expect(markdown).toBe(
    '## Slide 1: Goals\n\n- Grow\n  - Hire\n\nSpeaker notes: Be brief.\n\n## Slide 2\n\n| Year | Staff |\n| --- | --- |',
  );
  expect(headings.map(({ anchors }) => anchors)).toEqual([['slide=1'], ['slide=2']]);
});
