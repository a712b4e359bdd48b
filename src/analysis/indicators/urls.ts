import { readHost } from './hosts.ts';
import type { Observable } from './types.ts';

const URL_PARTS =
  /^(?:([a-z][a-z\d+.-]{0,30}):\/\/)?([^\s/?#@]{1,256}@)?(\[[\da-f:.]+\]|[^\s/?#:@]+)(:\d{1,5})?([/?#][^\s\p{Cc}]*)?$/iu;

export interface Url {
  /** Normalised. A URL written without a scheme stays without one, since guessing could name the wrong service. */
  value: string;
  host: Observable;
  hasScheme: boolean;
  /** Path, query and fragment; empty for a site's front page. */
  path: string;
}

/** Unlike the WHATWG parser, this leaves the path as written, which is how logs and other feeds will have it. */
export function parseUrl(raw: string): Url | null {
  const [, scheme, user = '', writtenHost = '', port = '', writtenPath = ''] = URL_PARTS.exec(raw) ?? [];
  const host = readHost(writtenHost);
  if (!host || !raw.isWellFormed() || /\p{Cc}/u.test(user)) return null;
  const path = writtenPath === '/' ? '' : writtenPath;
  const prefix = scheme ? `${scheme.toLowerCase()}://` : '';
  const hostname = host.value.includes(':') ? `[${host.value}]` : host.value;
  return { value: prefix + user + hostname + port + path, host, hasScheme: scheme !== undefined, path };
}

export function normaliseUrl(raw: string): string | null {
  const url = parseUrl(raw);
  return url && (url.hasScheme || url.path) ? url.value : null;
}
