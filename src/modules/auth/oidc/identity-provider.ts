import { z } from 'zod';
import { withDeadline } from '../../../common/deadline.js';
import { GatewayError } from '../../../common/gateway-error.js';
import { HttpRefusal } from '../../../common/http/http-refusal.js';
import { parseFields } from '../../../common/json-path.js';
import type { Log } from '../../../common/logging/log.js';
import { PRODUCT } from '../../../common/product.js';
import type { StatusBoard } from '../../../common/status-board.js';
import type { HttpClient, HttpRequest } from '../../fetch/http.client.js';
import type { PolicyService } from '../../policy/policy.service.js';

const DEADLINE = { ms: 5000, message: 'It did not answer within 5 s.' };
const RETRY_MS = 10_000;
const HEADERS = { accept: 'application/json', 'user-agent': `${PRODUCT.name}/${PRODUCT.version}` };

const metadataSchema = z.object({
  issuer: z.string(),
  /** ADFS signs access tokens under another name than ID tokens. */
  access_token_issuer: z.string().optional(),
  jwks_uri: z.url().optional(),
  introspection_endpoint: z.url().optional(),
  introspection_endpoint_auth_methods_supported: z.array(z.string()).optional(),
});

export type Metadata = z.output<typeof metadataSchema>;

const withoutSlash = (url: string) => url.replace(/\/$/, '');

const fault = (message: string) => new GatewayError('unreachable', message);

/** Talks to the identity provider. Whatever goes wrong is a 503: a 401 would send clients into a new sign-in. */
export class IdentityProvider {
  /** What discovery last found. */
  known?: Metadata;
  private discovering?: Promise<Metadata>;
  private retry?: NodeJS.Timeout;

  constructor(
    readonly issuer: string,
    private readonly policy: PolicyService,
    private readonly http: HttpClient,
    private readonly board: StatusBoard,
    private readonly log: Log,
  ) {}

  async metadata(): Promise<Metadata> {
    return this.known ?? this.discover();
  }

  /** Calls one of the endpoints that discovery names. */
  async ask<T>(endpoint: 'jwks_uri' | 'introspection_endpoint', schema: z.ZodType<T>, request?: HttpRequest) {
    const url = (await this.metadata())[endpoint];
    return this.reporting(async () => {
      if (!url) throw fault(`Its discovery document has no ${endpoint}.`);
      return this.read([url], schema, request);
    });
  }

  close(): void {
    clearTimeout(this.retry);
  }

  private discover(): Promise<Metadata> {
    this.discovering ??= this.reporting(async () => {
      const issuer = withoutSlash(this.issuer);
      const { origin, pathname } = new URL(issuer);
      const places = [
        `${issuer}/.well-known/openid-configuration`,
        `${origin}/.well-known/oauth-authorization-server${withoutSlash(pathname)}`,
      ];
      const metadata = await this.read(places, metadataSchema);
      if (withoutSlash(metadata.issuer) !== issuer) {
        throw fault(`It calls itself ${metadata.issuer.slice(0, 200)}, which OIDC_ISSUER must match.`);
      }
      this.known = metadata;
      return metadata;
    }).finally(() => {
      this.discovering = undefined;
    });
    return this.discovering;
  }

  /** Reads the first of `places` that exists. No redirect is followed, so a token goes nowhere else. */
  private async read<T>([place = '', ...others]: string[], schema: z.ZodType<T>, request?: HttpRequest): Promise<T> {
    const target = this.policy.admitIdentityProvider(new URL(place));
    const headers = { ...HEADERS, ...request?.headers };
    const { status, body } = await withDeadline(DEADLINE, (signal) =>
      this.http.send(target, { ...request, headers }, signal),
    );
    if (status === 404 && others.length > 0) return this.read(others, schema);
    if (status !== 200) {
      const remedy = request && status < 500 ? 'OIDC_CLIENT_ID and OIDC_CLIENT_SECRET' : 'OIDC_ISSUER';
      throw fault(`${target.url.pathname} answered HTTP ${status}. If that lasts, the operator can check ${remedy}.`);
    }
    const { data } = schema.safeParse(parseFields(body.toString()));
    if (!data) throw fault(`${target.url.pathname} did not answer with the JSON that OAuth defines.`);
    return data;
  }

  private async reporting<T>(work: () => Promise<T>): Promise<T> {
    try {
      const result = await work();
      this.board.post('identity', { healthy: true, state: 'ready' });
      return result;
    } catch (error) {
      const detail = GatewayError.from(error).message;
      if (this.board.entries.get('identity')?.healthy !== false) this.log.warn('identity provider failed', { error });
      this.board.post('identity', { healthy: false, state: 'unavailable', detail });
      // Without callers, nothing else would notice that it is back.
      this.retry ??= setTimeout(() => {
        this.retry = undefined;
        this.discover().catch(() => {});
      }, RETRY_MS).unref();
      const message = `The identity provider cannot be asked, so your token was not checked. Try again shortly. ${detail}`;
      throw new HttpRefusal(503, message, { headers: { 'retry-after': '5' } });
    }
  }
}
