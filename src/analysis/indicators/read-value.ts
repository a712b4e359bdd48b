import { readNetwork } from './addresses.ts';
import names from './data/names.json' with { type: 'json' };
import { lastLabel } from './hosts.ts';
import { fitsIndex, KINDS, MAX_VALUE_BYTES } from './kinds.ts';
import { refang } from './refang.ts';
import type { IocKind, Observable } from './types.ts';
import { parseUrl } from './urls.ts';

// Narrowest first: an email address would also read as a host with a user name.
const KINDS_BY_SHAPE: readonly IocKind[] = ['ip', 'md5', 'sha1', 'sha256', 'email', 'url', 'url-path'];
const FILE_EXTENSIONS = new Set(names.fileExtensions);
const WRAPPED = /^["'`“‘«<(](.*)["'`”’»>)]$/s;
const MAX_TYPED_LENGTH = MAX_VALUE_BYTES * 2;

/** Reads one value as a person would type or paste it. Null if it has the shape of no kind. */
export function readValue(typed: string): Observable | null {
  if (typed.length > MAX_TYPED_LENGTH) return null;
  const unwrapped = typed.trim().replace(/[,;]$/, '').replace(WRAPPED, '$1');
  const raw = refang(unwrapped)
    .trim()
    .replace(/^(?:mailto:|\*?\.)/i, '');
  const observable = readNetwork(raw) ?? readByShape(raw) ?? parseUrl(raw)?.host ?? readFilename(raw);
  return observable && fitsIndex(observable.value) ? observable : null;
}

function readByShape(raw: string): Observable | null {
  for (const kind of KINDS_BY_SHAPE) {
    const value = KINDS[kind].normalise(raw);
    if (value) return { kind, value };
  }
  return null;
}

function readFilename(raw: string): Observable | null {
  const isFile = raw.includes('.') && !raw.includes('/') && FILE_EXTENSIONS.has(lastLabel(raw).toLowerCase());
  const value = isFile ? KINDS.filename.normalise(raw) : null;
  return value ? { kind: 'filename', value } : null;
}
