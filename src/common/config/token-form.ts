import { VISIBLE_ASCII } from '../net/visible-ascii.js';
export const TOKEN_FORM = VISIBLE_ASCII;
export const TOKEN_RULE = 'may hold only ASCII letters, digits and punctuation, since clients send it in a header';
