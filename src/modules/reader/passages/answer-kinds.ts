/** For each kind of answer, how a question asks for it, and what a text that gives it has. */
const KINDS = {
  number: {
    asked:
      /\bhow (?:many|much|long|often|old|big|far|fast)\b|\bwhen\b|\bwhat (?:year|percent|share|price|size)|\bcost|\bwie (?:viel|lange|oft)|\bwann\b|多少/i,
    given: /\d/,
  },
  amount: {
    asked: /\b(?:cost|price|how much|pay\b|fees?\b|cheap|expensive|salar|kostet|preis)/i,
    given: /[$€£¥]\s?\d|\d\s?[%€]/,
  },
  year: { asked: /\b(?:when|wann|(?:what|which) year)\b/i, given: /\b(?:19|20)\d\d\b/ },
  reason: { asked: /\b(?:why|warum)\b/i, given: /\b(?:because|since|reason|due to|so that|weil|wegen)/i },
  code: { asked: /\b(?:how (?:do|can|to|should)|command|function|method|option)/i, given: /`/ },
  denial: { asked: /^(?:can|is|are|do|does|will)\b/i, given: /not\b|n[’']t\b|\bonly\b/ },
};

export type AnswerKind = keyof typeof KINDS;

export const ANSWER_KINDS = Object.keys(KINDS) as AnswerKind[];

export const kindsAskedBy = (question: string): AnswerKind[] =>
  ANSWER_KINDS.filter((kind) => KINDS[kind].asked.test(question));

export const gives = (text: string, kind: AnswerKind): boolean => KINDS[kind].given.test(text);
