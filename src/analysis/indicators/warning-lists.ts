import { boundsOf, isUnroutable } from './addresses.ts';
import builtIn from './data/known-values.json' with { type: 'json' };
import mispRoles from './data/misp-roles.json' with { type: 'json' };
import { hostingSuffix, registeredDomain, withoutWww, withParents } from './hosts.ts';
import { isHash } from './kinds.ts';
import { floorIndex, includes, itemAt, type PackedStrings, pack } from './sorted.ts';
import type { Observable } from './types.ts';
import { parseUrl } from './urls.ts';

/**
 * What being on a list means:
 * - `reference`: a site that reports cite. Never blocked, and its links are citations.
 * - `benign`: never blocked, subdomains included.
 * - `shared`: its tenants can be indicators, but blocking the service or a CDN address hits all of them.
 * - `popular`: much visited, which clears the name itself but not its subdomains or URLs.
 * - `hosting`: rented address space, which attackers rent too. It only casts a little doubt.
 *
 * A value on several lists takes the first of these roles.
 */
const LIST_ROLES = ['reference', 'benign', 'shared', 'popular', 'hosting'] as const;
export type ListRole = (typeof LIST_ROLES)[number];

export interface WarningList {
  name: string;
  role: ListRole;
  /** MISP's match type. `regex` lists are skipped, since a downloaded pattern could take any time to run. */
  type: string;
  entries: readonly string[];
}

interface RoleEntries {
  role: ListRole;
  names: PackedStrings;
  rangeFirsts: PackedStrings;
  rangeLasts: PackedStrings;
}

/** Plain data, so it survives being sent to a worker thread. */
export interface WarningLists {
  roles: readonly RoleEntries[];
}

export interface Listing {
  role: ListRole;
  /** False when only a parent domain is listed. */
  exact: boolean;
}

/** The role to give one of MISP's lists, by its folder name. Null for a list that is of no use here. */
export function roleOfMispList(folder: string): ListRole | null {
  return LIST_ROLES.find((role) => mispRoles[role].includes(folder)) ?? null;
}

/** Rankings of sites hold these, but people try the service with them. */
const RANKED_EXAMPLE = /(?:^|\.)example\.(?:com|net|org)\.?$/;

/** The built-in entries are always included. Entries that cannot be read are skipped. */
export function buildWarningLists(lists: readonly WarningList[]): WarningLists {
  const roles = LIST_ROLES.map((role) => {
    const own = lists.filter((list) => list.role === role && list.type !== 'regex');
    const names = new Set<string>();
    const ranges: KeyRange[] = [];
    for (const entry of ([] as string[]).concat(builtIn[role], ...own.map((list) => list.entries))) {
      const name = entry.trim().toLowerCase();
      const range = keyRange(name);
      if (range) ranges.push(range);
      else if (!RANKED_EXAMPLE.test(name)) names.add(name.replace(/^\*?\.|\.$/g, ''));
    }
    const merged = mergeRanges(ranges);
    return {
      role,
      names: pack([...names].sort()),
      rangeFirsts: pack(merged.map(({ first }) => first)),
      rangeLasts: pack(merged.map(({ last }) => last)),
    };
  });
  return { roles };
}

export const BUILT_IN_LISTS = buildWarningLists([]);

/** The most specific entry that covers a domain, address, range or hash. */
export function findListing({ kind, value }: Observable, lists: WarningLists): Listing | null {
  if (kind === 'domain') return findDomain(withoutWww(value), lists);
  const range = keyRange(value);
  const found = lists.roles.find((entries) => (range ? coversRange(entries, range) : includes(entries.names, value)));
  return found ? { role: found.role, exact: true } : null;
}

/** Why a value must never be blocked, whoever reports it; null if it may be. */
export function neverBlockReason(observable: Observable, lists: WarningLists = BUILT_IN_LISTS): string | null {
  const { kind, value } = observable;
  if (kind === 'url') {
    const url = parseUrl(value);
    // One page of a popular host can be malicious; its front page is the host itself.
    return url && (url.host.kind === 'ip' || !url.path) ? neverBlockReason(url.host, lists) : null;
  }
  if (isHash(kind)) return findListing(observable, lists) ? 'The hash of a known harmless file' : null;
  if (kind === 'domain') return domainReason(observable, lists);
  if (kind !== 'ip' && kind !== 'cidr') return null;
  if (isUnroutable(value)) return 'A private or reserved address';
  if (findListing(observable, lists)?.role === 'benign') return 'The address of a well-known public service';
  return kind === 'cidr' ? rangeReason(value, lists) : null;
}

function rangeReason(cidr: string, lists: WarningLists): string | null {
  if (Number(cidr.split('/')[1]) < (cidr.includes(':') ? 16 : 8)) return 'A range too wide to belong to one network';
  const range = keyRange(cidr);
  const holdsService = range && lists.roles.some((entries) => entries.role === 'benign' && meetsRange(entries, range));
  return holdsService ? 'A range that holds the address of a well-known public service' : null;
}

function domainReason(domain: Observable, lists: WarningLists): string | null {
  if (registeredDomain(domain.value) === null) return 'A public suffix, under which anyone can register a name';
  const listing = findListing(domain, lists);
  if (listing?.role === 'benign' || listing?.role === 'reference') return 'A well-known legitimate service';
  if (!listing?.exact) return null;
  if (listing.role === 'shared') return 'A shared service: blocking it would block all of its users';
  return listing.role === 'popular' ? 'One of the most visited sites' : null;
}

function findDomain(domain: string, lists: WarningLists): Listing | null {
  const hosting = hostingSuffix(domain);
  for (const name of withParents(domain)) {
    const role = name === hosting ? 'shared' : lists.roles.find(({ names }) => includes(names, name))?.role;
    if (role) return { role, exact: name === domain };
  }
  return null;
}

/** Addresses as strings that sort in address order, with IPv4 and IPv6 apart. */
interface KeyRange {
  first: string;
  last: string;
}

function keyRange(ipOrCidr: string): KeyRange | null {
  const bounds = boundsOf(ipOrCidr);
  const key = (bytes: number[]) => String.fromCharCode(bytes.length, ...bytes);
  return bounds && { first: key(bounds.first), last: key(bounds.last) };
}

function mergeRanges(ranges: KeyRange[]): KeyRange[] {
  const merged: KeyRange[] = [];
  for (const range of ranges.sort((a, b) => (a.first < b.first ? -1 : Number(a.first > b.first)))) {
    const previous = merged.at(-1);
    if (!previous || range.first > previous.last) merged.push(range);
    else if (range.last > previous.last) previous.last = range.last;
  }
  return merged;
}

function coversRange({ rangeFirsts, rangeLasts }: RoleEntries, { first, last }: KeyRange): boolean {
  return last <= (itemAt(rangeLasts, floorIndex(rangeFirsts, first)) ?? '');
}

function meetsRange({ rangeFirsts, rangeLasts }: RoleEntries, { first, last }: KeyRange): boolean {
  return first <= (itemAt(rangeLasts, floorIndex(rangeFirsts, last)) ?? '');
}
