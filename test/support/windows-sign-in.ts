import { reply } from './site.js';

/** A Type 2 message: the signature, no target name, the flags for Unicode and NTLM, a nonce, and no target information. */
const CHALLENGE = Buffer.concat([
  Buffer.from('NTLMSSP\0'),
  Buffer.from('02000000' + '0000000020000000' + '01020000', 'hex'),
  Buffer.from('a nonce.'),
  Buffer.alloc(16),
]).toString('base64');

const ask = (challenge) => reply('Unauthorized', { 'www-authenticate': challenge }, 401);

/** Replies that ask for a password, by scheme. */
export const PASSWORD_ROUTES = {
  Basic: ask('Basic realm="wiki"'),
  Digest: ask('Digest realm="wiki", nonce="1", qop="auth"'),
  NTLM: ask('NTLM'),
  Negotiate: ask('Negotiate'),
};

/** Serves `routeFor(user)` after NTLM's three legs on one connection. It believes any password. */
export function behindNtlm(routeFor) {
  const challenged = new WeakSet();
  return (request, response) => {
    const message = Buffer.from(request.headers.authorization?.replace('NTLM ', '') ?? '', 'base64');
    if (message[8] === 1 && challenged.add(request.socket)) return ask(`NTLM ${CHALLENGE}`)(request, response);
    if (message[8] !== 3 || !challenged.delete(request.socket)) return ask('NTLM')(request, response);
    const [length, at] = [message.readUInt16LE(36), message.readUInt32LE(40)];
    routeFor(message.toString('utf16le', at, at + length))(request, response);
  };
}
