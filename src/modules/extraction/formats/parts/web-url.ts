/** The absolute form of an address, if it is on the web. */
export function webUrl(address: string | undefined, base: string): string | undefined {
  const url = address ? URL.parse(address, base) : null;
  return url?.protocol.startsWith('http') ? url.href : undefined;
}
