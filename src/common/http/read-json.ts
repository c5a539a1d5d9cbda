import type { Request } from 'express';
import getRawBody from 'raw-body';
import { HttpRefusal, RpcCode } from './http-refusal.js';

const MAX_DEPTH = 64;
const utf8 = new TextDecoder();

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new HttpRefusal(400, 'The request body is not valid JSON.', { rpcCode: RpcCode.parseError });
  }
}

export function readBody(request: Request, maxBytes: number): Promise<Buffer> {
  const options = { limit: maxBytes, length: request.headers['content-length'] };
  return getRawBody(request, options).catch((error: getRawBody.RawBodyError) => {
    request.resume();
    const message = error.status === 413 ? `is larger than ${maxBytes} bytes` : 'did not arrive whole';
    throw new HttpRefusal(error.status ?? 400, `The request body ${message}.`, { rpcCode: RpcCode.invalidRequest });
  });
}

/** Reads the body as JSON, whatever type it claims: curl sends a form's. Handlers call this after the guard has run. */
export async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  const body = parse(utf8.decode(await readBody(request, maxBytes)));
  if (isTooDeep(body)) {
    const message = `The request body nests deeper than ${MAX_DEPTH} levels.`;
    throw new HttpRefusal(400, message, { rpcCode: RpcCode.invalidRequest });
  }
  return body;
}
