import { readValue } from '../../../analysis/indicators/read-value.ts';
import { VERDICTS } from '../../../analysis/indicators/types.ts';
import type { StatedIndicator } from '../../../analysis/stated.ts';
import { readTlp, TLPS, type Tlp } from '../../../formats/tlp.ts';
import { readWrittenTime } from '../../../formats/written-time.ts';
import { higher, unique } from '../../../platform/collections.ts';
import { invalid, Refusal } from '../../../platform/errors.ts';
import { quoted } from '../../../platform/text.ts';
import data from './data/list-columns.json' with { type: 'json' };
import type { Item } from './types.ts';

type Role = keyof typeof data.headings;

const KNOWN = new Set(Object.values(data.headings).flatMap((headings) => headings.split(' ')));
const NEVER_VALUES = new RegExp(data.neverValues);
const GRADES = new Map(Object.entries(data.confidence));
const EMPTY = /^(?:none|null|n\/a|unknown|-)?$/i;
const MARKING = /\bTLP[ :_-]{1,3}(?:RED|GREEN|AMBER(?: ?\+ ?STRICT)?)\b/gi;
const SUSPICIOUS_AT_MOST = 50;

const keyOf = (heading: string) => heading.toLowerCase().replace(/[^a-z\d]/g, '');
export const isHeading = (cell: string) => KNOWN.has(keyOf(cell));

/** The strictest marking written in a text. A list has no prose about TLP, so any mention is a marking. */
export const markingIn = (text: string, atLeast: Tlp): Tlp =>
  (text.match(MARKING) ?? []).reduce((a: Tlp, b) => higher(TLPS, a, readTlp(b) ?? a), atLeast);

/** The positions of the cells that play each role, the preferred first. */
export type Columns = Record<Role, number[]> & { headings: string[]; source: string | undefined };

/** Without a known heading, the value's column is the first that mostly holds values. */
export function columnsOf(headings: string[], sample: string[][]): Columns {
  const keys = headings.map(keyOf);
  const named = (role: Role) =>
    data.headings[role].split(' ').flatMap((heading) => keys.flatMap((key, at) => (key === heading ? at : [])));
  const mostly = (at: number, test: (cell: string) => unknown) =>
    2 * sample.filter((row) => test(row[at] ?? '')).length >= sample.length;
  const positions = [...(sample[0] ?? []).keys()];
  const shaped = positions.filter((at) => !NEVER_VALUES.test(keys[at] ?? '') && mostly(at, readValue)).slice(0, 1);
  const value = named('value').length > 0 ? named('value') : shaped;
  const unnamed = headings.length > 0 ? [] : positions.filter((at) => !value.includes(at));
  const dated = unnamed.filter((at) => mostly(at, (cell) => /^\d{4}-\d\d-\d\d/.test(cell)));
  return {
    headings,
    value,
    date: [...named('date'), ...dated.slice(0, 1)],
    confidence: named('confidence'),
    comment: [...named('comment'), ...unnamed.filter((at) => !dated.includes(at))],
    compromised: named('compromised'),
    verdict: named('verdict'),
    tlp: named('tlp'),
    source: data.publishers.find((publisher) => publisher.headings.every((key) => keys.includes(key)))?.name,
  };
}

function readConfidence(written: string): number {
  const number = Number(written.replace(/ ?%$/, '').replace(',', '.'));
  const isFraction = number <= 1 && /[.,]\d+$/.test(written);
  const confidence = GRADES.get(written.toLowerCase()) ?? (isFraction ? number * 100 : number);
  if (!(confidence >= 0 && confidence <= 100)) throw invalid(`its confidence ${quoted(written)} is not from 0 to 100.`);
  return confidence;
}

function indicatorOf(cells: string[], columns: Columns): StatedIndicator {
  const given = (role: Role) => columns[role].map((at) => cells[at] ?? '').filter((cell) => !EMPTY.test(cell));
  if (columns.headings.length > 0 && cells.slice(columns.headings.length).some(Boolean)) {
    throw invalid(`it has ${cells.length} cells, but the header has ${columns.headings.length}.`);
  }
  const [written = ''] = given('value');
  const value = readValue(written);
  if (!value) throw invalid(written ? `${quoted(written)} is not an indicator.` : 'it has no value.');

  const [judged = 'MALICIOUS'] = given('verdict');
  const stated = VERDICTS.find((verdict) => verdict === judged.toUpperCase());
  if (!stated) throw invalid(`its verdict ${quoted(judged)} is none of ${VERDICTS.join(', ')}.`);
  const dates = given('date').map((date) => readWrittenTime(date, 'its date'));
  const [confidence] = given('confidence').map(readConfidence);
  const comment = unique(given('comment')).join('; ');
  // Blocking a hacked site also blocks its owner, who is a victim.
  const isCompromised = given('compromised').some((cell) => /^(?:true|yes|y|1)$/i.test(cell));
  const isCapped = stated === 'MALICIOUS' && (isCompromised || /\bcompromised\b/i.test(comment));
  return {
    ...value,
    verdict: isCapped ? 'SUSPICIOUS' : stated,
    comment,
    ...(dates.length > 0 && { seenAt: Math.max(...dates) }),
    ...(confidence !== undefined && { confidence: Math.min(confidence, isCapped ? SUSPICIOUS_AT_MOST : 100) }),
  };
}

export function readRow(place: string, cells: string[], columns: Columns, banner: Tlp): Item {
  try {
    const markings = columns.tlp.map((at) => readTlp(cells[at] ?? '') ?? banner);
    const tlp = markingIn([...cells, ...markings].join('\n'), banner);
    return { place, listed: indicatorOf(cells, columns), tlp, source: columns.source };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { place, skipped: error.message };
  }
}
