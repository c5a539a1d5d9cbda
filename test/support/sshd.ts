import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../bench/ports.mjs';
import { startUntil } from './daemon.js';
import { scratchFolder } from './gateway.js';
import { program, run } from './programs.js';

const FORWARD_ONLY = [
  'AuthenticationMethods publickey',
  'ForceCommand false',
  'PermitOpen 127.0.0.1:* localhost:*',
  'StrictModes no',
  'PidFile none',
];

/**
 * A real sshd on loopback, with throw-away keys, that forwards ports and runs no command.
 * `ssh -F <config> <destination>` reaches it without touching the user's own ~/.ssh.
 */
export async function startSshd({ rules = FORWARD_ONLY } = {}) {
  const [sshd, ssh, keygen] = [await program('sshd'), await program('ssh'), await program('ssh-keygen')];
  const folder = scratchFolder();
  const file = (name) => join(folder, name);
  const write = (name, lines) => writeFileSync(file(name), `${lines.join('\n')}\n`);
  const port = await freePort();
  for (const key of ['host', 'client']) await run(keygen, ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)]);
  write('known_hosts', [`[127.0.0.1]:${port} ${readFileSync(file('host.pub'), 'utf8')}`]);
  write('sshd_config', [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${file('host')}`,
    `AuthorizedKeysFile ${file('client.pub')}`,
    ...rules,
    'LogLevel VERBOSE',
  ]);
  write('ssh_config', [
    'Host gateway',
    'HostName 127.0.0.1',
    `Port ${port}`,
    `User ${userInfo().username}`,
    `IdentityFile ${file('client')}`,
    'IdentitiesOnly yes',
    `UserKnownHostsFile ${file('known_hosts')}`,
    'BatchMode yes',
  ]);
  // As root, sshd wants the empty folder that its service would have made.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const server = await startUntil((log) => log.includes('Server listening'), sshd, ['-De', '-f', file('sshd_config')]);
  const tunnels = [];

  return {
    port,
    destination: 'gateway',
    config: file('ssh_config'),
    log: server.log,

    /** Runs `ssh` with forwards such as `['-R', '9222:127.0.0.1:9222']`, and resolves once they all listen. */
    async tunnel(forwards) {
      const remote = forwards.filter((flag) => flag === '-R').length;
      const ready = (log) => /Entering interactive session/.test(log) && log.split('forward success').length > remote;
      const args = ['-vN', '-F', file('ssh_config'), '-o', 'ExitOnForwardFailure=yes', ...forwards, 'gateway'];
      tunnels.push(await startUntil(ready, ssh, args));
      return tunnels.at(-1);
    },

    async stop() {
      await Promise.all([...tunnels, server].map(({ stop }) => stop()));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
