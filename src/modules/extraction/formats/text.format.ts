import type { Format } from './format.js';
import { readText } from './parts/read-text.js';

export const plainText: Format = {
  name: 'a text file',
  extensions: /^(?:txt|log)$/,
  convert: (source) => ({ markdown: readText(source) }),
};
