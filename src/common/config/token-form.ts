export const TOKEN_FORM = /^[!-~]+$/;
export const TOKEN_RULE = 'may hold only ASCII letters, digits and punctuation, since clients send it in a header';
