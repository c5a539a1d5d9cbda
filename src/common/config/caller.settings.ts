import { endpointOf, isLoopback } from '../net/address.js';
import { HostList } from '../net/host-list.js';
import type { GatewayConfig } from './gateway-config/gateway-config.js';
import { Check, CommaList, hasScheme, List, Networks, OneOf, Setting, WholeNumber } from './setting.decorators.js';
import { TOKEN_FORM, TOKEN_RULE } from './token-form.js';

const Tokens = () =>
  Check((value: string | string[]) =>
    [value].flat().every((token) => TOKEN_FORM.test(token)) ? undefined : TOKEN_RULE,
  );

const Scopes = () =>
  Check((scopes: string[]) =>
    scopes.every((scope) => /^[!#-[\]-~]+$/.test(scope)) ? undefined : 'must list scopes in ASCII, without quotes',
  );

const HeaderName = () =>
  Check((name: string) => (/^[\w-]+$/.test(name) ? undefined : 'must be the name of one header'));

function issuerFault(issuer: string): string | undefined {
  if (issuer.includes('/.well-known/')) return 'must be the issuer alone, without /.well-known/…';
  const isLocal = hasScheme(issuer, ['http']) && isLoopback(endpointOf(new URL(issuer)).host);
  return isLocal || hasScheme(issuer, ['https'])
    ? undefined
    : 'must be a URL that starts with https://, since its keys decide who may call';
}

export class CallerSettings {
  @Setting('A token that callers send as `Authorization: Bearer` or `X-API-Key`.', { secret: true })
  @Tokens()
  GATEWAY_TOKEN?: string;

  @Setting('More such tokens, separated by commas.', { secret: true })
  @List()
  @Tokens()
  API_TOKENS: string[] = [];

  @Setting('The token for `/admin` and `/metrics`.', { secret: true })
  @Tokens()
  ADMIN_TOKEN?: string;

  @Setting('Addresses or ranges whose callers need no token.')
  @Networks()
  ANONYMOUS_NETWORKS = new HostList();

  @Setting('The identity provider whose access tokens are accepted, such as `https://id.corp.example/realms/corp`.')
  @Check(issuerFault)
  OIDC_ISSUER?: string;

  @Setting('A token’s `aud` must name one of these. Required with `OIDC_ISSUER`.')
  @List()
  OIDC_AUDIENCE: string[] = [];

  @Setting('The gateway’s own client at the identity provider, for asking about tokens (introspection).')
  OIDC_CLIENT_ID?: string;

  @Setting('That client’s secret. Setting it turns introspection on.', { secret: true })
  OIDC_CLIENT_SECRET?: string;

  @Setting('Which tokens are introspected: `opaque`, or `all` so that revoking a JWT counts too.')
  @OneOf(['opaque', 'all'])
  OIDC_INTROSPECT: 'opaque' | 'all' = 'opaque';

  @Setting('How long an introspection answer is reused, and so the longest that a revoked token still works.')
  @WholeNumber(0, 3_600_000)
  OIDC_INTROSPECTION_TTL_MS = 30_000;

  @Setting('How often signing keys are fetched again, and so the longest that a withdrawn key still works.')
  @WholeNumber(1000, 86_400_000)
  OIDC_KEYS_TTL_MS = 300_000;

  @Setting('Scopes that every token must have.')
  @List()
  @Scopes()
  OIDC_REQUIRED_SCOPES: string[] = [];

  @Setting('Scopes that clients are told to ask for. When unset: `OIDC_REQUIRED_SCOPES`.')
  @List()
  @Scopes()
  OIDC_SIGN_IN_SCOPES?: string[];

  @Setting('The claims that hold a caller’s groups. Dots lead into nested claims: `realm_access.roles`.')
  @List()
  OIDC_GROUPS_CLAIM = ['groups'];

  @Setting('The claims that may hold a caller’s name. The first that a token has is used.')
  @List()
  OIDC_USER_CLAIM = ['preferred_username', 'upn', 'unique_name', 'username', 'sub'];

  @Setting(
    'Groups whose members may call through OIDC or the proxy, separated by commas; `*` is everyone. Required once there is a shared login.',
  )
  @CommaList()
  @Check((groups: string[]) =>
    groups.some((group) => /^(ou|dc|o)=/i.test(group))
      ? 'cannot hold a distinguished name, whose parts would each count as a group: have plain group names sent'
      : undefined,
  )
  ALLOWED_GROUPS: string[] = [];

  @Setting('Turns on identity headers from a sign-in proxy, which must send it as `X-Proxy-Secret`.', { secret: true })
  @Tokens()
  PROXY_AUTH_SECRET?: string;

  @Setting('The header in which that proxy names the caller.')
  @HeaderName()
  PROXY_USER_HEADER = 'X-Forwarded-User';

  @Setting('The header in which it lists the caller’s groups. The proxy must overwrite both on every request.')
  @HeaderName()
  PROXY_GROUPS_HEADER = 'X-Forwarded-Groups';

  @Setting('Bad credentials from one address in a minute, after which its attempts are slowed; 0 is off.')
  @WholeNumber(0, 1_000_000)
  AUTH_MAX_FAILURES = 20;

  @Setting('Length of the rate limit’s window.')
  @WholeNumber(100, 86_400_000)
  RATE_LIMIT_WINDOW_MS = 60_000;

  @Setting('Tool calls per caller and window; 0 is off. A shared token counts per client address.')
  @WholeNumber(0, 1_000_000_000)
  RATE_LIMIT_MAX_REQUESTS = 300;

  /** The tokens in `GATEWAY_CONFIG`, which `loadSettings` fills in. */
  namedTokens: GatewayConfig['tokens'] = [];

  get tokens(): string[] {
    return this.GATEWAY_TOKEN ? [this.GATEWAY_TOKEN, ...this.API_TOKENS] : this.API_TOKENS;
  }

  get hasTokens(): boolean {
    return this.tokens.length + this.namedTokens.length > 0;
  }

  /** Whether people are let in on someone else's word: an identity provider's or a proxy's. */
  get hasCompanySignIn(): boolean {
    return Boolean(this.OIDC_ISSUER ?? this.PROXY_AUTH_SECRET);
  }

  /** `ADMIN_TOKEN` does not count: setting it alone leaves local programs their access. */
  get hasCredential(): boolean {
    return this.hasTokens || this.hasCompanySignIn;
  }
}
