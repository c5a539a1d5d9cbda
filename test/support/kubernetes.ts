import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, fetch } from 'undici';
import { vi } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { createAuthority } from './certificates.js';
import { startUntil } from './daemon.js';
import { scratchFolder } from './gateway.js';
import { program, run } from './programs.js';

const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

/** A real API server and its etcd, on loopback. It has no nodes, so it validates and admits, and runs nothing. */
export async function startKubernetes() {
  const [etcd, apiServer, helm] = [await program('etcd'), await program('kube-apiserver'), await program('helm')];
  const [folder, token, authority] = [scratchFolder(), randomUUID(), await createAuthority()];
  const [port, clientPort, peerPort] = [await freePort(), await freePort(), await freePort()];
  const [server, storage] = [`https://127.0.0.1:${port}`, `http://127.0.0.1:${clientPort}`];
  const file = (name, text) => {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    return join(folder, name);
  };
  const tls = await authority.issue(['127.0.0.1']);
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const signingKey = file('accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }));

  const etcdFlags = flags({
    'data-dir': join(folder, 'etcd'),
    'listen-client-urls': storage,
    'advertise-client-urls': storage,
    'listen-peer-urls': `http://127.0.0.1:${peerPort}`,
    'unsafe-no-fsync': true,
  });
  const apiFlags = flags({
    'etcd-servers': storage,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'secure-port': port,
    'tls-cert-file': file('server.crt', tls.cert),
    'tls-private-key-file': file('server.key', tls.key),
    'token-auth-file': file('tokens.csv', `${token},tester,1,system:masters\n`),
    'service-account-issuer': server,
    'service-account-key-file': signingKey,
    'service-account-signing-key-file': signingKey,
    'service-cluster-ip-range': '10.96.0.0/24',
    // The controller that makes each namespace's account is not running.
    'disable-admission-plugins': 'ServiceAccount',
  });
  const daemons = [await startUntil((log) => log.includes('ready to serve client requests'), etcd, etcdFlags)];
  const stop = async () => {
    await Promise.all(daemons.map(({ kill }) => kill()));
    rmSync(folder, { recursive: true, force: true });
  };

  const dispatcher = new Agent({ connect: { ca: authority.pem } });
  /** GETs `path`, or POSTs `body` to it. A refusal rejects, with the server's reason. */
  async function api(path, body) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const method = body ? 'POST' : 'GET';
    const reply = await fetch(server + path, { dispatcher, headers, method, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return reply.json();
  }
  try {
    daemons.push(await startUntil((log) => log.includes('Serving securely'), apiServer, apiFlags));
    await vi.waitFor(() => api('/api/v1/namespaces/default/services/kubernetes'), { timeout: 180_000, interval: 250 });
  } catch (error) {
    await stop();
    throw error;
  }

  const access = flags({
    'kube-apiserver': server,
    'kube-token': token,
    'kube-ca-file': file('ca.crt', authority.pem),
  });
  const env = { HOME: folder, KUBECONFIG: file('kubeconfig', '') };
  return {
    api,
    stop,
    helm: (args, values = {}) =>
      run(helm, [...args, ...access, '--values', file('values.json', JSON.stringify(values))], { env }),
  };
}
