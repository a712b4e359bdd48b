import type { ReportText } from '../report-text.ts';
import { evidenceFor } from './evidence.ts';
import { scan } from './find/scan.ts';
import { type Accepted, type Judgement, judge } from './judge/judge.ts';
import { type Mention, mentionsOf } from './judge/mentions.ts';
import { settingOf } from './judge/setting.ts';
import { fitsIndex } from './kinds.ts';
import { refangWithPositions } from './refang.ts';
import { sliceWhole } from './text.ts';
import type { IgnoredValue, Indicator, Observable } from './types.ts';
import { BUILT_IN_LISTS, type WarningLists } from './warning-lists.ts';

/** Both lists are in order of first appearance, and hold each value once between them. */
export interface Extraction {
  indicators: Indicator[];
  ignored: IgnoredValue[];
}

interface Value extends Observable {
  mentions: Mention[];
  /** The URLs that it is the host of. */
  urls: Value[];
}

/** A log can repeat one address a million times; after this many, more mentions teach nothing. */
const MAX_MENTIONS = 25;
const SHORTENED_LENGTH = 200;

/** Finds a report's indicators, and says why each other value of that shape is not one. */
export function extractIndicators(report: ReportText, warningLists: WarningLists = BUILT_IN_LISTS): Extraction {
  const written = report.text.startsWith(report.title) ? report.text : `${report.title}\n\n${report.text}`;
  const refanged = refangWithPositions(written);
  const mentions = mentionsOf(scan(refanged.text), refanged);
  const extraction: Extraction = { indicators: [], ignored: [] };
  if (mentions.length === 0) return extraction;

  const setting = settingOf(report, refanged.text, mentions, warningLists);
  const values = groupByValue(mentions);
  // URLs go first, since a host is judged partly by the URLs on it.
  const urls = new Map(values.filter(isUrl).map((url) => [url, judge(url, url.mentions, [], setting)]));
  for (const entry of values) {
    const hosted = entry.urls.map((url) => urls.get(url)).filter(isAccepted);
    // The host of an ignored link is not worth a line of its own.
    if (entry.mentions.length === 0 && hosted.length === 0) continue;
    const { kind, value } = entry;
    const judgement = urls.get(entry) ?? judge(entry, entry.mentions, hosted, setting);
    if (isAccepted(judgement)) {
      const { verdict, confidence, mention } = judgement;
      const span = { start: refanged.writtenAt(mention.start), end: refanged.writtenAt(mention.end) };
      extraction.indicators.push({ kind, value, verdict, confidence, evidence: evidenceFor(written, span) });
    } else {
      extraction.ignored.push({ kind, value: fitsIndex(value) ? value : shorten(value), reason: judgement.reason });
    }
  }
  return extraction;
}

/** Each value once, in order of first appearance, with a URL's host straight after it. */
function groupByValue(mentions: readonly Mention[]): Value[] {
  const values = new Map<string, Value>();
  function entryFor({ kind, value }: Observable): Value {
    const key = `${kind} ${fitsIndex(value) ? value : shorten(value)}`;
    const entry = values.get(key) ?? { kind, value, mentions: [], urls: [] };
    values.set(key, entry);
    return entry;
  }
  for (const mention of mentions) {
    const entry = entryFor(mention);
    if (mention.url && entry.mentions.length === 0) entryFor(mention.url.host).urls.push(entry);
    if (entry.mentions.length < MAX_MENTIONS) entry.mentions.push(mention);
  }
  return [...values.values()];
}

function shorten(value: string): string {
  return `${sliceWhole(value, 0, SHORTENED_LENGTH)}…`;
}

function isUrl({ kind }: Value): boolean {
  return kind === 'url';
}

function isAccepted(judgement: Judgement | undefined): judgement is Accepted {
  return judgement !== undefined && 'verdict' in judgement;
}
