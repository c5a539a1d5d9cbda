// Runs the Windows scripts under PowerShell 7. Task Scheduler exists only on Windows, so its commands are recorded.
import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { testFolder } from '../support/folder.js';
import { startInternet } from '../support/internet.js';
import { program, run } from '../support/programs.js';
import { startSite } from '../support/site.js';
import { startSshd } from '../support/sshd.js';

const script = (name) => resolve('windows', `${name}.ps1`);
const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 200 });
const get = async (port, path = '/') => (await fetch(`http://127.0.0.1:${port}${path}`)).text();
const childrenOf = async ({ pid }) => (await run('pgrep', ['-P', pid])).stdout.trim().split('\n').map(Number);
let pwsh, folder, env;

beforeAll(async () => {
  pwsh = await program('pwsh');
});

beforeEach(() => {
  folder = testFolder();
  const quiet = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off', NO_COLOR: '1' };
  env = { ...quiet, PATH: process.env.PATH, HOME: folder, LOCALAPPDATA: folder, USERDOMAIN: 'CORP', USERNAME: 'pc' };
});

const command = async (text) => (await run(pwsh, ['-NoProfile', '-Command', text], { env })).stdout;

/** Starts a script in a process group of its own, so that what it starts ends with it. */
function start(name, parameters, variables) {
  const args = Object.entries(parameters).flatMap(([key, value]) => [`-${key}`, value]);
  const options = { env: { ...env, ...variables }, detached: true, stdio: 'ignore' };
  const child = spawn(pwsh, ['-NoProfile', '-File', script(name), ...args], options);
  onTestFinished(() => void process.kill(-child.pid, 'SIGKILL'));
  return child;
}

test.each(readdirSync('windows'))('%s is ASCII and has no syntax newer than PowerShell 5.1', async (name) => {
  expect(readFileSync(join('windows', name), 'latin1')).toMatch(/^[\r\n -~]*$/);
  const kinds = await command(`$tokens = $errors = $null
    $null = [Management.Automation.Language.Parser]::ParseFile('${resolve('windows', name)}', [ref] $tokens, [ref] $errors)
    if ($errors) { throw $errors[0] }; $tokens.Kind`);
  expect(kinds).toContain('Param');
  expect(kinds).not.toMatch(/^(Question\w*|AndAnd|OrOr|Clean)$/m);
});

test('the tunnel waits for a taken port, carries both directions, and comes back when ssh dies', async () => {
  const parts = [await startSshd(), await startSite({ '*': 'chrome' }), await startSite({ '*': 'proxy' })];
  const [sshd, chrome, proxy] = parts;
  const squatter = await startSite();
  onTestFinished(() => Promise.all(parts.map((part) => part.stop())));
  const [proxyOnPc, LogFile] = [await freePort(), join(folder, 'tunnel log.txt')];
  // Both ends are this machine, so each forward needs two port numbers.
  const ports = { DebugPort: chrome.port, RemoteDebugPort: squatter.port, RemoteProxyPort: proxy.port };
  const variables = { GATEWAY_SSH: `${sshd.destination}:${sshd.port}`, BROWSER_PROXY_PORT: proxyOnPc };
  const tunnel = start('start-tunnel', { ...ports, SshConfig: sshd.config, LogFile }, variables);
  const carries = async () => expect([await get(squatter.port), await get(proxyOnPc)]).toEqual(['chrome', 'proxy']);

  await eventually(() => expect(readFileSync(LogFile, 'utf8')).toMatch(/forwarding failed.*Trying again/s));
  await squatter.stop();
  await eventually(carries);
  const [ssh] = await childrenOf(tunnel);
  process.kill(ssh, 'SIGKILL');
  await eventually(async () => expect(await childrenOf(tunnel)).not.toContain(ssh));
  await eventually(carries);
});

test.each(['start-tunnel', 'register-tasks'])('%s without a destination says what to set', async (name) => {
  await expect(command(`& '${script(name)}'`)).rejects.toMatchObject({
    stderr: expect.stringContaining('GATEWAY_SSH'),
  });
});

test('the browser gets its own profile with preloading off, and is opened again when closed', async () => {
  const internet = await startInternet();
  onTestFinished(internet.stop);
  const [BrowserPath, ProfileDir, DebugPort] = [join(folder, 'chrome'), join(folder, 'my profile'), await freePort()];
  const flags = `--headless --no-sandbox --disable-background-networking --proxy-server=${internet.env.HTTP_PROXY}`;
  const launcher = `#!/bin/sh\necho "$@" > "$0.args"\nexec '${await program('chromium')}' ${flags} "$@"\n`;
  writeFileSync(BrowserPath, launcher, { mode: 0o755 });
  const preferences = join(ProfileDir, 'Default', 'Preferences');
  mkdirSync(join(ProfileDir, 'Default'), { recursive: true });
  writeFileSync(preferences, '{"homepage":"https://wiki.test/für","net":{"other":1}}');

  const watcher = start('start-browser', { BrowserPath, ProfileDir, DebugPort });
  const identity = async () => JSON.parse(await get(DebugPort, '/json/version')).webSocketDebuggerUrl;
  const first = await eventually(identity);
  expect(readFileSync(`${BrowserPath}.args`, 'utf8')).toContain('--webrtc-ip-handling-policy=disable_non_proxied_udp');
  // Once Chromium has written the file itself, it holds what Chromium understood.
  await eventually(() => expect(JSON.parse(readFileSync(preferences, 'utf8'))).toHaveProperty('profile'));
  expect(JSON.parse(readFileSync(preferences, 'utf8'))).toMatchObject({
    homepage: 'https://wiki.test/für',
    net: { network_prediction_options: 2 },
  });

  for (const pid of await childrenOf(watcher)) process.kill(pid);
  await eventually(async () => expect(await identity()).not.toBe(first));
});

test('the browser does not start on a port that another program has', async () => {
  const other = await startSite();
  onTestFinished(other.stop);
  const started = command(`& '${script('start-browser')}' -BrowserPath /usr/bin/true -DebugPort ${other.port}`);
  await expect(started).rejects.toMatchObject({ stderr: expect.stringContaining(`${other.port} is in use`) });
});

test('both scripts are registered to run at logon, on the desktop and without a time limit', async () => {
  const output = await command(`
    foreach ($part in 'Action', 'Trigger', 'Principal', 'SettingsSet') { Set-Item "function:New-ScheduledTask$part" { "$args" } }
    function Register-ScheduledTask { [Console]::WriteLine("$args") }
    function Start-ScheduledTask {}
    & '${script('register-tasks')}' -Destination me@server -ProfileDir 'D:\\my profile\\' -DebugPort 9333`);
  const [browser, tunnel] = output.split('\n');
  expect(browser).toContain(`-File "${script('start-browser')}" -DebugPort "9333" -ProfileDir "D:\\my profile"`);
  expect(tunnel).toContain(`-File "${script('start-tunnel')}" -DebugPort "9333" -Destination "me@server" -LogFile`);
  for (const part of ['-AtLogOn -User CORP\\pc', '-LogonType Interactive', '-ExecutionTimeLimit: 00:00:00']) {
    for (const task of [browser, tunnel]) expect(task).toContain(part);
  }
});
