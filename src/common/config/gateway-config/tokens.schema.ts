import { hash } from 'node:crypto';
import { z } from 'zod';
import { TOKEN_FORM, TOKEN_RULE } from '../token-form.js';
import { names } from './grant.schema.js';

const entry = z
  .strictObject({
    name: z.string().min(1).max(200).describe('Shown in the audit log, and matched by "users" in rules.'),
    token: z.string().regex(TOKEN_FORM, TOKEN_RULE).optional().describe('The token itself.'),
    sha256: z
      .string()
      .regex(/^[\da-fA-F]{64}$/, 'must be 64 hexadecimal digits')
      .optional()
      .describe('The SHA-256 of the token, which keeps the token out of this file.'),
    groups: names('The groups that its holder is in.'),
  })
  .refine(({ token, sha256 }) => !token !== !sha256, 'must have either token or sha256');

export const digestOf = ({ token = '', sha256 }: z.output<typeof entry>): string =>
  sha256?.toLowerCase() ?? hash('sha256', token);

export const tokens = z.array(entry).default([]).describe('Static tokens that carry a name and groups.');
