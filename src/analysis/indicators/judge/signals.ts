import names from '../data/names.json' with { type: 'json' };
import type weights from '../data/weights.json';
import { lastLabel } from '../hosts.ts';
import { isHash } from '../kinds.ts';
import { findListing } from '../warning-lists.ts';
import { anyOf, phrase } from './cues.ts';
import type { Mention } from './mentions.ts';
import type { Setting } from './setting.ts';

export type Signal = keyof typeof weights.supporting | keyof typeof weights.opposing;
type Signals = Partial<Record<Signal, boolean>>;

const HOSTILE = phrase`${anyOf('hostile')}`;
const TRAFFIC = phrase`${anyOf('traffic')}`;
const CITATION = phrase`${anyOf('citation')}(?:\W+\w+){0,4}\W*$`;
const FOOTNOTE = /(?:^|\n)\s*\[\d{1,3}\]\W*$/;
const VICTIM = phrase`${anyOf('victim')}(?: (?:the|a|domain|site|website))*\W{0,4}$`;
const NETWORK_NOUN = phrase`${anyOf('networkNouns')}\W{0,4}$`;
const FILE_NOUN = phrase`${anyOf('fileNouns')}(?:,? (?:named|called))?\W{0,4}$`;
const VERSION = phrase`${anyOf('version')}\W{0,4}$`;
const VERSION_TAIL = phrase`^ ${anyOf('versionTail')}`;
const PRODUCT_TOKEN = /(?<![\w./])[A-Z][A-Za-z]+\/$/;
const IDENTIFIER = phrase`${anyOf('identifier')}(?: (?:is|was|of))?[^\w]{0,8}$`;
const HASH_LABEL = phrase`${anyOf('hashLabels')}\W{0,8}$`;
const ABOUT_A_SAMPLE = phrase`${anyOf('hashLabels')}|\.\w{2,4}\W{1,4}$`;
const PLACEHOLDER = phrase`${anyOf('placeholders')}`;
const INSTITUTION = /\.(?:gov|mil|edu)$|\.(?:govt?|gouv|gob|go|gc|mil|edu|ac)\.[a-z]{2}$/;
const ARTICLE_PATH = /\/(?:blogs?|news|articles?|research|docs|wiki|advisor\w+|20\d\d\/\d\d)\/|(?:[a-z]+-){3}[a-z]+/i;
const PAYLOAD_PATH =
  /\.(?:exe|dll|ps1|bat|hta|vbs|sh|bin|msi|lnk|scr|rtf|iso|apk|php)$|\/raw\/|\/wp-(?:includes|admin)\//i;
const WINDOWS_FOLDER = /[\w%]\\{1,2}$/;
const UNIX_FOLDER = /(?:^|\s)[.~]?\/(?:[\w.-]+\/)*$/;
const REVERSED_DOMAIN = /^(?:com|org|net|io|java|android)\.[^.]+\./;
const CLASSIC_SUFFIX = /\.(?:com|net|org)$/;
/** A subdomain may hold an underscore, but a registered name may not. */
const UNREGISTRABLE = /_[^.]*\.[^.]+$/;
const CHEAP_SUFFIXES = new Set(names.cheapSuffixes);
const FILE_SUFFIXES = new Set(names.fileSuffixes);
const CODE_SUFFIXES = new Set(names.codeSuffixes);

/** Everything about one mention that speaks for or against its being an indicator. */
export function signalsOf(mention: Mention, setting: Setting): Signal[] {
  const groups = isHash(mention.kind) ? [hashSignals(mention, setting)] : networkSignals(mention, setting);
  const present: Signal[] = [];
  for (const group of [placeSignals(mention, setting), ...groups]) {
    for (const signal of Object.keys(group) as Signal[]) if (group[signal]) present.push(signal);
  }
  return present;
}

function networkSignals(mention: Mention, setting: Setting): Signals[] {
  const wording = wordingSignals(mention, setting);
  const host = hostNameOf(mention);
  if (host === null) return [wording, addressSignals(mention, setting)];
  return [
    wording,
    ownerSignals(mention, host, setting),
    isBare(mention) ? spellingSignals(mention, host, setting) : {},
  ];
}

function hostNameOf({ kind, value, url }: Mention): string | null {
  if (kind === 'domain') return value;
  if (kind === 'email') return value.slice(value.indexOf('@') + 1);
  return url?.host.kind === 'domain' ? url.host.value : null;
}

/** Nothing in the way it is written, such as a scheme or defanging, says that it is on a network. */
function isBare({ kind, defanged, url }: Mention): boolean {
  return !defanged && kind !== 'email' && !url?.hasScheme;
}

function isOwnNote({ isShort, isPublished }: Setting): boolean {
  return isShort && !isPublished;
}

function placeSignals({ start, listed, defanged }: Mention, setting: Setting): Signals {
  const section = setting.sectionAt(start);
  return {
    listed,
    inIndicatorList: section === 'indicators' && listed,
    inIndicatorSection: section === 'indicators' && !listed,
    inBareList: setting.isBareList && listed,
    shortNote: setting.isShort,
    ownNote: isOwnNote(setting),
    defanged,
  };
}

function wordingSignals({ kind, start, lead, tail, before, defanged, url }: Mention, setting: Setting): Signals {
  const isName = kind !== 'ip' && kind !== 'cidr' && url?.host.kind !== 'ip';
  const path = url?.path ?? '';
  const hostileWords = HOSTILE.test(lead) || HOSTILE.test(tail);
  const trafficWords = TRAFFIC.test(lead);
  // Reports cite articles about malware by their URL, hardly ever by a bare domain.
  const mayBeCited = isName && !defanged && !trafficWords && !(hostileWords && kind === 'domain');
  return {
    hostileWords,
    trafficWords,
    calledNetworkValue: NETWORK_NOUN.test(lead.slice(-40)),
    citation: mayBeCited && (CITATION.test(lead.slice(-80)) || FOOTNOTE.test(before)),
    inReferences: isName && !defanged && setting.sectionAt(start) === 'references',
    leftLive: isName && !defanged && setting.defangsIndicators,
    hyperlink: !defanged && before.endsWith(']('),
    payloadPath: PAYLOAD_PATH.test(path),
    articleLink: mayBeCited && ARTICLE_PATH.test(path) && !(hostileWords && isOwnNote(setting)),
    inPath: kind === 'domain' && (WINDOWS_FOLDER.test(before) || (!defanged && UNIX_FOLDER.test(before))),
    victim: VICTIM.test(before),
  };
}

function ownerSignals({ kind, defanged }: Mention, host: string, setting: Setting): Signals {
  const listing = findListing({ kind: 'domain', value: host }, setting.lists);
  const isTenant = listing?.role === 'shared' && !listing.exact;
  // A publisher may be a platform, whose other users' pages and mailboxes the author defangs.
  const isUserContent = defanged && kind !== 'domain';
  return {
    tenant: isTenant,
    placeholder: PLACEHOLDER.test(host),
    cheapSuffix: CHEAP_SUFFIXES.has(lastLabel(host)),
    technicalReport: setting.isTechnical && (kind === 'domain' || kind === 'email'),
    publisher: setting.isPublisher(host) && !isUserContent,
    referenceSite: listing?.role === 'reference',
    // Anyone can have a mailbox at a popular provider.
    popularHost: listing !== null && listing.role !== 'reference' && !isTenant && kind !== 'email',
    institution: INSTITUTION.test(host),
  };
}

function addressSignals(mention: Mention, setting: Setting): Signals {
  const { value, lead, tail, before, url } = mention;
  const mayBeNumber = mention.kind !== 'cidr' && isBare(mention);
  return {
    addressForHost: url !== undefined,
    rentedAddress: findListing(url?.host ?? mention, setting.lists)?.role === 'hosting',
    version: mayBeNumber && (VERSION.test(lead.slice(-40)) || VERSION_TAIL.test(tail) || PRODUCT_TOKEN.test(before)),
    smallNumbers: mayBeNumber && /^[12]?\d\.1?\d\.\d\d?\.|\.0\.0$/.test(value),
  };
}

/** Many top-level domains are also file extensions or ordinary words. */
function spellingSignals({ start, end, lead, before, after }: Mention, host: string, { text }: Setting): Signals {
  const [written = ''] = text.slice(start, end).split(/[:/]/, 1);
  const suffix = lastLabel(host);
  const isCalledHost = NETWORK_NOUN.test(lead.slice(-40));
  const hasCodeCase = /[a-z]/.test(written) && /\.[A-Z]|[a-z][A-Z]/.test(written);
  const touchesCode = /(?:\$|[)\]]\.)$/.test(before) || /^(?:\(|\[\w|\s?=)/.test(after);
  const looksLikeCode = (hasCodeCase && !isCalledHost) || touchesCode || REVERSED_DOMAIN.test(host);
  return {
    fileName: FILE_NOUN.test(before) || (FILE_SUFFIXES.has(suffix) && !isCalledHost),
    code: (looksLikeCode && !CLASSIC_SUFFIX.test(written)) || UNREGISTRABLE.test(host),
    wordSuffix: CODE_SUFFIXES.has(suffix),
    brandName: /^[A-Z]/.test(written) && /[a-z]/.test(written),
  };
}

function hashSignals({ kind, value, before, lead }: Mention, { listsNoMd5 }: Setting): Signals {
  return {
    // Keys and ids have the shape of an MD5 hash far more often than of a longer one.
    strayDigest: kind === 'md5' && listsNoMd5 && !ABOUT_A_SAMPLE.test(lead),
    calledHash: HASH_LABEL.test(before) && !IDENTIFIER.test(before),
    identifier: IDENTIFIER.test(before) || before.endsWith('--'),
    notRandom: !/[a-f]/.test(value) || /(.)\1{9}/.test(value),
  };
}
