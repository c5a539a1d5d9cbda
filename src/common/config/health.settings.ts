import { createRequire } from 'node:module';
import { isEmail } from 'class-validator';
import { Check, hasScheme, List, ListOf, Setting, WebUrl, WholeNumber } from './setting.decorators.js';

const CHECKS = ['browser', 'login', 'engines', 'store', 'identity'] as const;
export type CheckName = (typeof CHECKS)[number];

export const MAX_PROBES = 20;

const isAddress = (text: string) => isEmail(text, { allow_display_name: true, require_tld: false });

/** The parser brings a calendar library, which a command that has no reminder need not load. */
function isCron(expression: string): boolean {
  const { CronTime }: typeof import('cron') = createRequire(import.meta.url)('cron');
  try {
    return new CronTime(expression).sendAt().isValid;
  } catch {
    return false;
  }
}

export class HealthSettings {
  @Setting(
    'Checks whose failure makes `/health` answer 503: any of `browser`, `login`, `engines`, `store`, `identity`.',
  )
  @ListOf(CHECKS)
  HEALTH_REQUIRE: CheckName[] = [];

  @Setting(
    'Pages on listed hosts that only a signed-in user can read. When unset: `LOGIN_START_URL` if its host is listed, and each portal.',
  )
  @List()
  @Check((urls: string[]) =>
    urls.length <= MAX_PROBES && urls.every((url) => hasScheme(url, ['http', 'https']))
      ? undefined
      : `must list up to ${MAX_PROBES} URLs that start with http:// or https://`,
  )
  LOGIN_PROBE_URLS: string[] = [];

  @Setting('How often the login is checked, which also keeps it from timing out.')
  @WholeNumber(100, 86_400_000)
  LOGIN_PROBE_INTERVAL_MS = 300_000;

  @Setting('When to send a reminder to renew the login ahead of time, such as `0 9 * * 1` (Mondays at 9, local time).')
  @Check((expression: string) => (isCron(expression) ? undefined : 'must be a cron expression such as 0 9 * * 1'))
  LOGIN_REMINDER_CRON?: string;

  @Setting('Mail server for alerts: `smtp://user:password@host:587`, or `smtps://` for port 465.', { secret: true })
  @Check((url: string) =>
    hasScheme(url, ['smtp', 'smtps']) && !/\/\/[^/?#]*[/?#].*@/.test(url)
      ? undefined
      : 'must be a URL such as smtp://user:password@host:587, with any / ? # in the password percent-encoded',
  )
  SMTP_URL?: string;

  @Setting('Who gets alerts by e-mail, separated by commas.')
  @List()
  @Check((list: string[]) => (list.every(isAddress) ? undefined : 'must list addresses such as ops@corp.example'))
  ALERT_EMAIL_TO: string[] = [];

  @Setting('The sender of those mails. When unset: the first address of `ALERT_EMAIL_TO`.')
  @Check((from: string) => (isAddress(from) ? undefined : 'must be an address such as gateway@corp.example'))
  ALERT_EMAIL_FROM?: string;

  @Setting('Gets each alert as a JSON POST. Its `text` field is what Slack and Mattermost show.', { secret: true })
  @WebUrl()
  ALERT_WEBHOOK_URL?: string;

  @Setting(
    'How long the browser or every engine must stay down before an alert. When unset: two minutes, or three probe intervals if that is less.',
  )
  @WholeNumber(100, 86_400_000)
  ALERT_AFTER_MS?: number;

  @Setting('How often an alert is repeated while its cause lasts.')
  @WholeNumber(1000, 2_592_000_000)
  ALERT_REPEAT_MS = 86_400_000;

  /** The wait for the second look that tells a blip from a failure, and the least time between probes that callers cause. */
  get secondLookMs(): number {
    return Math.min(10_000, this.LOGIN_PROBE_INTERVAL_MS);
  }

  /** How often to look again at what is known to be broken. */
  get recheckMs(): number {
    return Math.min(60_000, this.LOGIN_PROBE_INTERVAL_MS);
  }

  get alertAfterMs(): number {
    return this.ALERT_AFTER_MS ?? Math.min(120_000, 3 * this.LOGIN_PROBE_INTERVAL_MS);
  }
}
