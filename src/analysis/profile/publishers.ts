import data from './data/publishers.json' with { type: 'json' };
import { foldName } from './vocabulary.ts';

export type PublisherKind = keyof typeof data.publishers;

const RELIABILITY = { government: 'A', vendor: 'B', news: 'C' } as const;
const KIND_BY_NAME = new Map<string, PublisherKind>();
const KIND_BY_DOMAIN = new Map<string, PublisherKind>(data.governmentSuffixes.map((suffix) => [suffix, 'government']));

for (const kind of Object.keys(data.publishers) as PublisherKind[]) {
  for (const [domain, names] of Object.entries<string[]>(data.publishers[kind])) {
    KIND_BY_DOMAIN.set(domain, kind);
    for (const name of names) KIND_BY_NAME.set(foldName(name), kind);
  }
}

const LONGEST_DOMAIN = 5;

/** The Admiralty grade at which a publisher starts. */
export function publisherReliability(source: string | null, url: string | null): 'A' | 'B' | 'C' | 'F' {
  const kind = publisherKind(source, url);
  return kind ? RELIABILITY[kind] : 'F';
}

/** The address decides before the name, which anyone can type. A name may itself be a host. */
export function publisherKind(source: string | null, url: string | null): PublisherKind | null {
  const host = url && URL.canParse(url) ? new URL(url).hostname : '';
  const name = source?.trim().toLowerCase() ?? '';
  return kindOfHost(host) ?? KIND_BY_NAME.get(foldName(name)) ?? kindOfHost(name);
}

function kindOfHost(host: string): PublisherKind | null {
  if (!host.includes('.')) return null;
  const labels = host.replace(/\.$/, '').split('.').slice(-LONGEST_DOMAIN);
  const suffixes = labels.map((_, at) => labels.slice(at).join('.'));
  return suffixes.map((suffix) => KIND_BY_DOMAIN.get(suffix)).find(Boolean) ?? null;
}
