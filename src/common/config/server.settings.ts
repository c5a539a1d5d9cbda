import { HostList } from '../net/host-list.js';
import {
  Check,
  Hosts,
  hasScheme,
  List,
  LongSecret,
  Networks,
  OneOf,
  Setting,
  WebUrl,
  WholeNumber,
} from './setting.decorators.js';

export class ServerSettings {
  @Setting('Address to listen on. Any but a loopback address needs a credential or `ANONYMOUS_NETWORKS`.')
  @Check((host: string) =>
    /^([\w.-]+|[\da-f]*:[\da-f]*:[\da-f:.]*)$/i.test(host)
      ? undefined
      : 'must be an address such as 127.0.0.1 or 0.0.0.0, with no scheme or port',
  )
  HOST = '127.0.0.1';

  @Setting('Port to listen on; 0 picks a free one.')
  @WholeNumber(0, 65_535)
  PORT = 8787;

  @Setting('A second port on `HOST` that serves `/metrics` alone, to anyone who can reach it.')
  @WholeNumber(1, 65_535)
  METRICS_PORT?: number;

  @Setting('The URL at which colleagues reach the gateway, such as `https://search.corp.example`.')
  @WebUrl()
  PUBLIC_URL?: string;

  @Setting('Further `Host` header values to accept. Checked for callers without a token, and for all once set.')
  @Hosts()
  ALLOWED_HOSTS = new HostList();

  @Setting('Further web origins that may call the gateway, such as `https://chat.corp.example`.')
  @List()
  @Check((origins: string[]) =>
    origins.every((origin) => /^[a-z][\w+.-]*:\/\/[^/*]*\/?$/i.test(origin))
      ? undefined
      : 'must list origins such as https://chat.corp.example, with no path or wildcard',
  )
  ALLOWED_ORIGINS: string[] = [];

  @Setting('Addresses or ranges of the reverse proxies whose `X-Forwarded-For` is believed.')
  @Networks()
  TRUSTED_PROXIES = new HostList();

  @Setting('How much to log: `trace`, `debug`, `info`, `warn`, `error`, `fatal` or `silent`.')
  @OneOf(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'])
  LOG_LEVEL = 'info';

  @Setting('The Redis or Valkey that replicas share, such as `redis://:password@redis:6379`. Needs `GATEWAY_SECRET`.', {
    secret: true,
  })
  @Check((url: string) =>
    hasScheme(url, ['redis', 'rediss']) && /^\/?\d*$/.test(new URL(url).pathname)
      ? undefined
      : 'must be a URL such as redis://:password@redis:6379/0, or rediss:// for TLS, with the password percent-encoded',
  )
  REDIS_URL?: string;

  @Setting(
    'Signs MCP and admin sessions; 16 characters or more. When unset, one is made once and kept in `DATA_DIR`.',
    { secret: true },
  )
  @LongSecret()
  GATEWAY_SECRET?: string;

  @Setting('Folder for what the gateway keeps between runs.')
  DATA_DIR = './.data';

  @Setting('YAML file with portals, named tokens, access rules and probes.')
  GATEWAY_CONFIG?: string;

  @Setting('Tool calls in progress at once. One caller gets at most three quarters; the rest are `overloaded`.')
  @WholeNumber(1, 100_000)
  MAX_CONCURRENT_CALLS = 256;

  @Setting('How long to keep serving after SIGTERM, with `/health` at 503, so that a load balancer can turn away.')
  @WholeNumber(0, 300_000)
  SHUTDOWN_DELAY_MS = 0;

  /** Where programs on this machine reach the gateway. */
  localOrigin(port = this.PORT): string {
    const host = { '0.0.0.0': '127.0.0.1', '::': '127.0.0.1' }[this.HOST] ?? this.HOST;
    return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
  }

  /** `PUBLIC_URL` with a trailing slash, and without the `/mcp` that people paste along with it. */
  get publicRoot(): URL | undefined {
    return this.PUBLIC_URL ? new URL(this.PUBLIC_URL.replace(/(\/mcp)?\/*$/, '/')) : undefined;
  }

  /** `ALLOWED_ORIGINS` as browsers spell them. */
  get origins(): string[] {
    return this.ALLOWED_ORIGINS.map((origin) =>
      /^https?:/i.test(origin) ? (URL.parse(origin)?.origin ?? origin) : origin.toLowerCase().replace(/(?<!\/)\/$/, ''),
    );
  }
}
