import { domainToASCII } from 'node:url';
import { parse } from 'tldts';
import { normaliseIp } from './addresses.ts';
import names from './data/names.json' with { type: 'json' };
import type { Observable } from './types.ts';

export const MAX_DOMAIN_LENGTH = 253;
const DOMAIN = /^(?:(?!-)[a-z\d_-]{1,63}(?<!-)\.)+[a-z][a-z\d-]{1,62}$/;
const UNOFFICIAL_SUFFIXES = new Set(names.unofficialSuffixes);
const BARE_HOST = { extractHostname: false, validateHostname: false, detectIp: false };

export function lastLabel(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** Lower case, in Punycode, with no trailing dot. Null unless it ends in a top-level domain that exists. */
export function normaliseDomain(raw: string): string | null {
  if (raw.length > MAX_DOMAIN_LENGTH + 1) return null;
  // domainToASCII would silently drop a path or query.
  const isInternational = /[^ -~]/.test(raw) && !/[\s/?#\\]/.test(raw);
  const name = (isInternational ? domainToASCII(raw) : raw.toLowerCase()).replace(/\.$/, '');
  if (name.length > MAX_DOMAIN_LENGTH || !DOMAIN.test(name)) return null;
  return parse(name, BARE_HOST).isIcann || UNOFFICIAL_SUFFIXES.has(lastLabel(name)) ? name : null;
}

/** A domain or an address, as a URL would hold it. */
export function readHost(raw: string): Observable | null {
  const ip = normaliseIp(raw.startsWith('[') && raw.endsWith(']') ? raw.slice(1, -1) : raw);
  if (ip) return { kind: 'ip', value: ip };
  const domain = normaliseDomain(raw);
  return domain ? { kind: 'domain', value: domain } : null;
}

/** The name that somebody registered: `example.co.uk` for `www.example.co.uk`. Null for a public suffix. */
export function registeredDomain(domain: string): string | null {
  return parse(domain, BARE_HOST).domain;
}

/** The hosting service that the Public Suffix List says this name is, or is a tenant of. */
export function hostingSuffix(domain: string): string | null {
  const { isPrivate, publicSuffix } = parse(domain, { ...BARE_HOST, allowPrivateDomains: true });
  return isPrivate ? publicSuffix : null;
}

/** The name itself, then each parent. */
export function withParents(domain: string): string[] {
  const dot = domain.indexOf('.');
  return dot < 0 ? [domain] : [domain, ...withParents(domain.slice(dot + 1))];
}

export function withoutWww(domain: string): string {
  return domain.replace(/^www\./, '');
}

export function isExampleDomain(domain: string): boolean {
  return /(?:^|\.)example(?:\.(?:com|net|org))?$/.test(domain);
}
