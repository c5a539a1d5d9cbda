import { rootCertificates } from 'node:tls';
import { HostList } from '../net/host-list.js';
import { readTextFile } from '../text-file.js';
import { Check, Hosts, List, ProxyUrl, Setting, WholeNumber } from './setting.decorators.js';

function pemFault(path: string): string | undefined {
  try {
    if (readTextFile(path).includes('CERTIFICATE-----')) return undefined;
    return 'holds no PEM certificate: on Windows, export it as "Base-64 encoded X.509"';
  } catch (error) {
    return `cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
}

export class ReachSettings {
  @Setting('Hosts that are read with the shared login and may have private addresses.')
  @Hosts()
  INTRANET_HOSTS = new HostList();

  @Setting('Sign-in hosts. They get the shared login while an intranet page signs in; their pages are never returned.')
  @Hosts()
  SSO_HOSTS = new HostList();

  @Setting('Hosts that are never reached, whatever other list they are on.')
  @Hosts()
  BLOCKED_HOSTS = new HostList();

  @Setting('Proxy for https URLs, and for public http URLs when `HTTP_PROXY` is unset.', { secret: true })
  @ProxyUrl()
  HTTPS_PROXY?: string;

  @Setting('Proxy for http URLs, and for public https URLs when `HTTPS_PROXY` is unset.', { secret: true })
  @ProxyUrl()
  HTTP_PROXY?: string;

  @Setting('Hosts (with their subdomains) and ranges that skip the proxy, or `*`. Loopback always does.')
  @List()
  NO_PROXY: string[] = [];

  @Setting('PEM file with your company’s root certificates, trusted beside the public ones.')
  @Check(pemFault)
  NODE_EXTRA_CA_CERTS?: string;

  @Setting('Time allowed for reading one page, redirects and rendering included.')
  @WholeNumber(100, 50_000)
  READ_TIMEOUT_MS = 20_000;

  @Setting('Largest page or document, after decompression.')
  @WholeNumber(1024, 268_435_456)
  MAX_PAGE_BYTES = 33_554_432;

  /** Unset where Node's own will do. Node reads the variable too, but not from `.env`. */
  get trustedRoots(): string[] | undefined {
    return this.NODE_EXTRA_CA_CERTS ? [...rootCertificates, readTextFile(this.NODE_EXTRA_CA_CERTS)] : undefined;
  }
}
