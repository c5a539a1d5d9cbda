import { createParamDecorator } from '@nestjs/common';
import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { CallContext } from '../../common/call-context.js';
import { HttpRefusal } from '../../common/http/http-refusal.js';
import { readJson } from '../../common/http/read-json.js';
import { requestIdOf } from '../../common/http/request-id.js';
import { whenClosed } from '../../common/http/when-closed.js';
import { callerOf } from '../auth/access.guard.js';

const MAX_BODY_BYTES = 262_144;

/** The context of an admin's request. Its signal aborts when the connection ends. */
export const AdminCall = createParamDecorator((_data, context): CallContext => {
  const response: Response = context.switchToHttp().getResponse();
  const ended = new AbortController();
  whenClosed(response, () => ended.abort(new HttpRefusal(400, 'The connection was closed.')));
  return { caller: callerOf(response.req), requestId: requestIdOf(response), signal: ended.signal, progress() {} };
});

/** The fields of an audit line that say who acted. */
export const actorOf = ({ requestId, caller }: CallContext) => ({
  requestId,
  caller: caller.id,
  user: caller.name,
  credential: caller.credential,
});

/** A fault names the field and never its value, which may be a keystroke. */
export async function readFields<T>(request: Request, schema: z.ZodType<T>): Promise<T> {
  const result = schema.safeParse(await readJson(request, MAX_BODY_BYTES));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new HttpRefusal(400, `The request is not valid (${issue?.path.join('.') || 'body'}: ${issue?.message}).`);
}
