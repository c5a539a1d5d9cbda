import { expect, onTestFinished, test, vi } from 'vitest';
import { freePort } from '../../bench/ports.mjs';
import { startChrome } from '../support/chrome.js';
import { startDisplay } from '../support/display.js';
import { startGateway } from '../support/gateway.js';
import { startInternet } from '../support/internet.js';
import { startIntranet } from '../support/intranet.js';
import { SECRET, scriptedRoutes } from '../support/scripted-pages.js';
import { startSite } from '../support/site.js';
import { startSshd } from '../support/sshd.js';

const SOON = { timeout: 60_000, interval: 250 };

test('a desktop Chrome serves through ssh -R, and reads recover when the tunnel or Chrome is killed', async () => {
  const [sshd, screen] = [await startSshd(), await startDisplay()];
  const [intranet, news] = [await startIntranet(scriptedRoutes()), await startSite(scriptedRoutes())];
  const internet = await startInternet({ 'news.test': news });
  let chrome = await startChrome({ display: screen.display });
  const signIn = () => chrome.use((context) => context.addCookies(intranet.signIn().cookies));
  await signIn();

  const port = await freePort();
  const openTunnel = () => sshd.tunnel(['-R', `${port}:127.0.0.1:${chrome.port}`]);
  const tunnel = await openTunnel();
  // With an empty PATH the gateway could find no browser of its own.
  const gateway = await startGateway({
    ...intranet.env,
    ...internet.env,
    CDP_ENDPOINT: `127.0.0.1:${port}`,
    PATH: '',
    BROWSER_PATH: '',
  });
  onTestFinished(async () => {
    await Promise.all([gateway, chrome, sshd, intranet, news, internet].map((part) => part.stop()));
    await screen.stop();
  });

  const text = async (url) => (await gateway.read(url, { fresh: true })).text;
  async function everythingReads() {
    expect(await text(`${intranet.wiki.origin}/page`)).toContain('confidential');
    for (const origin of [intranet.wiki.origin, 'http://news.test']) {
      for (const path of ['/spinner', '/painted']) expect(await text(origin + path)).toContain(SECRET);
      expect((await gateway.read(`${origin}/shell`, { format: 'screenshot' })).content.at(-1).type).toBe('image');
    }
  }
  async function killMidRead(kill) {
    intranet.wiki.requests.length = 0;
    const reading = text(`${intranet.wiki.origin}/data/never`);
    await vi.waitFor(() => expect(intranet.wiki.requests.at(-1)?.url).toBe('/data/never'), SOON);
    await kill();
    expect(await reading).toMatch(/^browser_unavailable: /);
    expect(await text('http://news.test/static')).toContain('quarterly');
  }

  await everythingReads();
  await killMidRead(tunnel.stop);
  await openTunnel();
  await vi.waitFor(everythingReads, SOON);

  await killMidRead(chrome.kill);
  chrome = await startChrome({ ...chrome, display: screen.display });
  await signIn();
  await vi.waitFor(everythingReads, SOON);
});
