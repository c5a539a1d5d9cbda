import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { freePort } from '../ports.mjs';
import { untilListening } from '../processes.mjs';

function relayLate(from, to, ms) {
  from.on('data', (chunk) => setTimeout(() => to.write(chunk), ms));
  from.on('close', () => setTimeout(() => to.end(), ms)).on('error', () => to.destroy());
}

/** A Chrome whose debugging port is `roundTripMs` away, as at the end of a tunnel. */
export async function startDistantChrome(executable, profile, roundTripMs) {
  const port = await freePort();
  const offline = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const flags = ['--headless', '--no-sandbox', '--disable-dev-shm-usage', `--user-data-dir=${profile}`, ...offline];
  const chrome = spawn(executable, [...flags, `--remote-debugging-port=${port}`, 'about:blank'], { stdio: 'ignore' });
  process.on('exit', () => chrome.kill());
  await untilListening(port, chrome);
  const tunnel = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    relayLate(near, far, roundTripMs / 2);
    relayLate(far, near, roundTripMs / 2);
  });
  await once(tunnel.listen(0, '127.0.0.1'), 'listening');
  return { endpoint: `http://127.0.0.1:${tunnel.address().port}`, stop: () => chrome.kill() && once(chrome, 'exit') };
}
