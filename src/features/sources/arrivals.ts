import { cutAtWord } from '../../analysis/text/sentences.ts';
import { MAX_LENGTHS } from '../../formats/documents/limits.ts';
import { mayBeShared, restrictingBanner, TLPS, type Tlp } from '../../formats/tlp.ts';
import { higher } from '../../platform/collections.ts';
import { Refusal } from '../../platform/errors.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';
import { cleanText, oneLine, readHttpUrl } from '../../platform/text.ts';
import type { Reliability } from '../../schema/vocabulary.ts';
import type { Arrival } from '../reports/intake.ts';
import { isPlausible, readSubmission } from '../reports/submission.ts';
import type { CollectedReport, Module } from './modules/types.ts';

/** Where items come from and whose they become: a polled source, or one run of the import command. */
export interface Channel {
  owner: Owner;
  module: Module;
  /** A source's id. Only the channel that brought a report can edit or withdraw it; all imports count as one. */
  sourceId?: string | undefined;
  /** Stands over what an item says of itself. */
  publisher?: string | undefined;
  /** For an item that names no publisher. */
  fallbackPublisher?: string | undefined;
  reliability?: Reliability | undefined;
  iconUrl?: string | undefined;
}

export class Restricted extends Refusal {}

/** The stricter of an item's marking and the banners in its text. Throws if that forbids what the channel would do. */
export function checkMarking({ owner }: Channel, marked: Tlp | undefined, text: string): Tlp {
  const tlp = higher(TLPS, marked ?? 'TLP:CLEAR', restrictingBanner(text) ?? 'TLP:CLEAR');
  if (owner !== SHARED || mayBeShared(tlp)) return tlp;
  throw new Restricted(400, `it is marked ${tlp}, so it cannot be shared. Import it with --account.`);
}

/** An upstream's link is no reason to lose its report, so one that cannot be shown is left out. */
function linkOf(written: string | undefined): string | undefined {
  const url = written === undefined ? null : readHttpUrl(written);
  return url && !url.username && !url.password && url.href.length <= MAX_LENGTHS.url ? written : undefined;
}

const cleaned = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'string' ? cleanText(part) : part)));

/** Throws a Refusal, with the reason, for an item that cannot be stored. */
export function arrivalOf(channel: Channel, report: CollectedReport): Arrival {
  const { module } = channel;
  const url = linkOf(report.url);
  const named = channel.publisher ?? (oneLine(report.source ?? '') || channel.fallbackPublisher);
  const source = cutAtWord(named ?? URL.parse(url ?? '')?.hostname ?? 'Unknown', MAX_LENGTHS.source);
  const title = cutAtWord(oneLine(report.title), MAX_LENGTHS.title);
  const submission = readSubmission(
    { title, text: report.text.trim() ? report.text : title, url },
    isPlausible(report.publishedAt ?? -1) ? (report.publishedAt ?? null) : null,
  );
  const comments = report.stated?.indicators?.map(({ comment }) => comment) ?? [];
  const tlp = checkMarking(channel, report.tlp, [title, submission.text, ...comments].join('\n'));

  return {
    ...submission,
    source,
    tlp,
    module: module.name,
    reportType: module.reportType,
    reliability: channel.reliability ?? module.reliability,
    iconUrl: channel.iconUrl ?? linkOf(report.iconUrl && readHttpUrl(report.iconUrl)?.href),
    stated: report.stated && cleaned(report.stated),
  };
}
