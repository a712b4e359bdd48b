import type { ReportText } from '../../report-text.ts';
import { isExampleDomain, readHost, registeredDomain, withoutWww } from '../hosts.ts';
import { isHash } from '../kinds.ts';
import { parseUrl } from '../urls.ts';
import { findListing, type WarningLists } from '../warning-lists.ts';
import { legitimateToolHashes } from './legitimate-tools.ts';
import type { Mention } from './mentions.ts';
import { type Outline, outlineOf } from './outline.ts';

/** What is true of a whole report, and so bears on each of its values. */
export interface Setting extends Outline {
  text: string;
  lists: WarningLists;
  /** An author who defangs says something by leaving a value live. */
  defangsIndicators: boolean;
  /** A few lines, which name a value only because it matters. */
  isShort: boolean;
  /** Little but values, as when a list is pasted in. */
  isBareList: boolean;
  isPublished: boolean;
  /** It gives hashes or addresses, so the names in it are likelier to be indicators than in a news story. */
  isTechnical: boolean;
  /** Its indicator list names files by other algorithms only. */
  listsNoMd5: boolean;
  toolHashes: ReadonlySet<string>;
  isPublisher(domain: string): boolean;
}

const SHORT_NOTE_LENGTH = 1500;
const BARE_LIST_SHARE = 0.4;
const MIN_DEFANGED = 2;
const MIN_TECHNICAL_VALUES = 3;

export function settingOf(
  report: ReportText,
  text: string,
  mentions: readonly Mention[],
  lists: WarningLists,
): Setting {
  const outline = outlineOf(text, mentions);
  const hashes = mentions.filter(({ kind }) => isHash(kind));
  const listedHashes = hashes.filter(({ start }) => outline.sectionAt(start) === 'indicators');
  return {
    ...outline,
    text,
    lists,
    defangsIndicators: mentions.filter(({ defanged }) => defanged).length >= MIN_DEFANGED,
    isShort: text.length <= SHORT_NOTE_LENGTH,
    isTechnical: hashes.length + mentions.filter(({ kind }) => kind === 'ip').length >= MIN_TECHNICAL_VALUES,
    listsNoMd5: listedHashes.length > 0 && listedHashes.every(({ kind }) => kind !== 'md5'),
    isBareList: mentions.reduce((sum, { start, end }) => sum + end - start, 0) > text.length * BARE_LIST_SHARE,
    isPublished: Boolean(report.url),
    toolHashes: legitimateToolHashes(text, hashes),
    isPublisher: publisherTest(report, lists),
  };
}

function publisherTest({ url, source }: ReportText, lists: WarningLists): (domain: string) => boolean {
  const hosts = [parseUrl(url ?? '')?.host, readHost(source ?? '')].flatMap((host) => host ?? []);
  const sites = hosts.map((host) => {
    // On a blogging service, or under a name that everyone borrows for examples, the neighbours are strangers.
    const hasNeighbours = isExampleDomain(host.value) || findListing(host, lists)?.role === 'shared';
    return hasNeighbours ? withoutWww(host.value) : registeredDomain(host.value);
  });
  const names = [
    (source ?? '').toLowerCase().replace(/[^a-z\d]/g, ''),
    ...sites.map((site) => /^[^.]+(?=\.[^.]+$)/.exec(site ?? '')?.[0]),
  ];
  const namesakes = names
    .filter((name) => name && name !== 'example')
    .flatMap((name) => [`${name}.com`, `${name}.gov`]);
  const own = new Set([...sites, ...namesakes].filter((site) => site !== null));
  return (domain) =>
    own.has(withoutWww(domain)) || (!isExampleDomain(domain) && own.has(registeredDomain(domain) ?? ''));
}
