import { withoutWww } from './hosts.ts';
import { readValue } from './read-value.ts';
import { parseUrl } from './urls.ts';

/** The domain, without `www.`, that is written alone or in a web address. */
export function readSite(written: string): string | undefined {
  const value = readValue(written);
  const host = value?.kind === 'url' ? parseUrl(value.value)?.host : value;
  return host?.kind === 'domain' ? withoutWww(host.value) : undefined;
}
