import { Transform } from 'class-transformer';
import { IsIn, IsInt, IsOptional, Max, Min, ValidateBy } from 'class-validator';
import { HostList } from '../net/host-list.js';
import { withScheme } from '../net/scheme.js';

export interface Declaration {
  name: string;
  about: string;
  /** Never shown in a message, and also read from the file that `NAME_FILE` names. */
  secret: boolean;
}

const declarations = new Map<object, Declaration[]>();

export const declarationsOf = (group: object): Declaration[] => declarations.get(group) ?? [];

const all =
  (...decorators: PropertyDecorator[]): PropertyDecorator =>
  (target, name) => {
    for (const decorate of decorators) decorate(target, name);
  };

const parsedBy = (parse: (text: string) => unknown) => Transform(({ value }) => parse(value));

const splitList = (text: string) => text.split(/[\s,;]+/).filter(Boolean);

/** Declares a setting. `about` is its entry in `.env.example` and the configuration page. */
export function Setting(about: string, { secret = false } = {}): PropertyDecorator {
  return all(IsOptional(), ({ constructor: group }, name) => {
    declarations.set(group, [...declarationsOf(group), { name: String(name), about, secret }]);
  });
}

/** A rule given as a function that returns what is wrong, or nothing. */
export function Check<T>(fault: (value: T) => string | undefined): PropertyDecorator {
  return ValidateBy({
    name: 'check',
    validator: { validate: (value) => !fault(value), defaultMessage: (args) => fault(args?.value) ?? '' },
  });
}

export function WholeNumber(min: number, max: number): PropertyDecorator {
  const options = { message: `must be a whole number from ${min} to ${max}, in digits only` };
  const parse = (text: string) => (/^\d+$/.test(text) ? Number(text) : Number.NaN);
  return all(parsedBy(parse), IsInt(options), Min(min, options), Max(max, options));
}

/** For a secret that only programs use, so that nobody has to remember it. */
export function LongSecret(): PropertyDecorator {
  return Check(({ length }: string) =>
    length >= 16 ? undefined : 'must have at least 16 characters: make one with `openssl rand -hex 32`',
  );
}

export function OneOf(choices: readonly string[]): PropertyDecorator {
  return all(
    parsedBy((text) => text.toLowerCase()),
    IsIn(choices, { message: `must be one of ${choices.join(', ')}` }),
  );
}

export const List = (): PropertyDecorator => parsedBy(splitList);

/** For entries that may hold spaces, such as `Domain Users`. */
export const CommaList = (): PropertyDecorator => parsedBy((text) => text.split(/\s*[,;]\s*/).filter(Boolean));

export function ListOf(choices: readonly string[]): PropertyDecorator {
  return all(
    parsedBy((text) => [...new Set(splitList(text.toLowerCase()))]),
    IsIn(choices, { each: true, message: `must list some of ${choices.join(', ')}` }),
  );
}

export function Hosts(): PropertyDecorator {
  return all(
    parsedBy((text) => new HostList(splitList(text))),
    Check(({ invalid }: HostList) =>
      invalid.length > 0
        ? `cannot use ${invalid.join(' and ')}: write wiki.corp, *.corp.example, host:port or 10.0.0.0/8, with no path`
        : undefined,
    ),
  );
}

/** Where requests come from. A name or a port would never match. */
export function Networks(): PropertyDecorator {
  return all(
    parsedBy((text) => new HostList(splitList(text))),
    Check(({ invalid, isAddressesOnly }: HostList) =>
      invalid.length === 0 && isAddressesOnly
        ? undefined
        : 'must list addresses or ranges such as 127.0.0.1 or 10.0.0.0/8, with no name or port',
    ),
  );
}

export function hasScheme(url: string, schemes: readonly string[]): boolean {
  return schemes.some((scheme) => url.toLowerCase().startsWith(`${scheme}://`)) && URL.canParse(url);
}

export function WebUrl(): PropertyDecorator {
  return Check((url: string) =>
    hasScheme(url, ['http', 'https']) ? undefined : 'must be a URL that starts with http:// or https://',
  );
}

/** Other programs read the same variable and take a bare `host:port`, so that works here too. */
export function ProxyUrl(): PropertyDecorator {
  return all(
    parsedBy((text) => withScheme(text, 'http')),
    Check((url: string) =>
      hasScheme(url, ['http', 'https']) && !/%(?![\da-f]{2})/i.test(url)
        ? undefined
        : 'must be a URL that starts with http:// or https://, with the password percent-encoded',
    ),
  );
}
