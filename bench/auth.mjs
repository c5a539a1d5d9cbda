// The gateway's CPU time per tool call with a static token and with a JWT. Linux only; run `npm run build` first.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SignJWT } from 'jose';
import { Pool } from 'undici';
import { freePort } from './ports.mjs';
import { cpuMsOf, startProgram } from './processes.mjs';

const [ROUNDS, CALLS, CLIENTS] = [7, 2000, 8];

const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
// One answer serves as the discovery document and as the key set.
const provider = createServer((_request, response) =>
  response.end(JSON.stringify({ issuer, jwks_uri: issuer, keys: [publicKey.export({ format: 'jwk' })] })),
);
await once(provider.listen(0, '127.0.0.1'), 'listening');
const issuer = `http://127.0.0.1:${provider.address().port}`;

const mint = () =>
  new SignJWT({ iss: issuer, aud: 'websearch', sub: 'user', groups: ['staff'], jti: crypto.randomUUID() })
    .setProtectedHeader({ alg: 'RS256' })
    .setExpirationTime('1h')
    .sign(privateKey);

const [port, cwd] = [await freePort(), mkdtempSync(join(tmpdir(), 'websearch-bench-'))];
const callers = { GATEWAY_TOKEN: 'static', OIDC_ISSUER: issuer, OIDC_AUDIENCE: 'websearch', ALLOWED_GROUPS: 'staff' };
const env = { ...callers, PORT: port, RATE_LIMIT_MAX_REQUESTS: 0 };
const gateway = await startProgram([fileURLToPath(new URL('../dist/main.js', import.meta.url))], { env, cwd, port });
const pool = new Pool(`http://127.0.0.1:${port}`);

// A URL that the policy refuses, so that no page's cost hides the difference.
const params = { name: 'read_webpage', arguments: { url: 'ftp://site.test' } };
const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });

async function cpuPerCall(tokens) {
  const before = cpuMsOf(gateway.child.pid);
  const client = async () => {
    while (tokens.length > 0) {
      const headers = { authorization: `Bearer ${tokens.pop()}`, 'content-type': 'application/json' };
      const answer = await pool.request({ path: '/mcp', method: 'POST', headers, body });
      if (!(await answer.body.json()).result) throw new Error(`HTTP ${answer.statusCode}`);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  return (cpuMsOf(gateway.child.pid) - before) / CALLS;
}

const kinds = {
  'static token': () => Array(CALLS).fill('static'),
  JWT: async () => Array(CALLS).fill(await mint()),
  'a new JWT for every call': () => Promise.all(Array.from({ length: CALLS }, mint)),
};
const rounds = [];
for (let round = 0; round <= ROUNDS; round++) {
  const costs = {};
  for (const [kind, tokens] of Object.entries(kinds)) costs[kind] = await cpuPerCall(await tokens());
  if (round > 0) rounds.push(costs);
}
for (const kind of Object.keys(kinds)) {
  const median = rounds.map((costs) => costs[kind]).sort((a, b) => a - b)[ROUNDS >> 1];
  console.log(`${median.toFixed(3)} ms  ${kind}`);
}
await Promise.all([pool.close(), gateway.stop()]);
provider.close();
rmSync(cwd, { recursive: true });
