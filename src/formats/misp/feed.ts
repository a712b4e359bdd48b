import { createHash } from 'node:crypto';
import { formatDate, formatTime, type Micros, parseTime } from '../../platform/time.ts';
import { TLP_COLOURS, type Tlp } from '../tlp.ts';

/** Marks an event as a mere batch of values, which tells of no occurrence and whose values are each marked alone. */
export const LIST_TAG = 'watchfloor:content="indicator-list"';

/** The comment of a deleted attribute whose value is still in the feed, in another event. */
export const MARKED_ANEW = 'Published again under another marking.';

const CATEGORIES: [RegExp, string][] = [
  [/^(ip-dst|domain|url|uri)$/, 'Network activity'],
  [/^(md5|sha1|sha256|filename|email-src)$/, 'Payload delivery'],
];

const tlpTag = (tlp: Tlp) => ({ name: tlp.toLowerCase(), colour: TLP_COLOURS[tlp] });

export interface EventFacts {
  info: string;
  tlp: Tlp;
  date: Micros;
  /** Whole seconds. */
  timestamp: number;
  organisation: { name: string; uuid: string };
}

/** An event as the manifest lists it. */
export const eventHead = ({ info, tlp, date, timestamp, organisation }: EventFacts) => ({
  info,
  date: formatDate(date),
  timestamp: String(timestamp),
  analysis: '2', // Completed
  threat_level_id: '4', // Undefined
  Orgc: organisation,
  Tag: [tlpTag(tlp), { name: LIST_TAG, colour: '#1f4e79' }],
});

export const event = (uuid: string, facts: EventFacts, Attribute: object[]) => ({
  Event: { uuid, ...eventHead(facts), published: true, publish_timestamp: String(facts.timestamp), Attribute },
});

/** What MISP has no field for. It goes in the comment, since an update replaces a comment but only adds to tags. */
export interface Judgement {
  verdict: string;
  confidence: number | null;
  validUntil: Micros | null;
}

const commentOf = ({ verdict, confidence, validUntil }: Judgement) =>
  [verdict, confidence !== null && `confidence ${confidence}`, validUntil !== null && `until ${formatTime(validUntil)}`]
    .filter(Boolean)
    .join(', ');

export function readJudgement(comment: string): Judgement | undefined {
  const [, verdict, confidence, until] = /^([A-Z]+)(?:, confidence (\d+))?(?:, until (\S+))?$/.exec(comment) ?? [];
  if (!verdict) return undefined;
  return { verdict, confidence: confidence ? Number(confidence) : null, validUntil: parseTime(until ?? '') };
}

export interface AttributeFacts {
  uuid: string;
  type: string;
  value: string;
  tlp: Tlp;
  timestamp: number;
}

const attributeOf = ({ uuid, type, value, tlp, timestamp }: AttributeFacts) => ({
  uuid,
  type,
  category: CATEGORIES.find(([types]) => types.test(type))?.[1] ?? 'Other',
  value,
  timestamp: String(timestamp),
  Tag: [tlpTag(tlp)],
});

export const attribute = (facts: AttributeFacts, judgement: Judgement, firstSeen: Micros, lastSeen: Micros) => ({
  ...attributeOf(facts),
  to_ids: judgement.verdict === 'MALICIOUS',
  deleted: false,
  comment: commentOf(judgement),
  first_seen: formatTime(firstSeen),
  last_seen: formatTime(lastSeen),
});

export const deletedAttribute = (facts: AttributeFacts, isMarkedAnew: boolean) => ({
  ...attributeOf(facts),
  to_ids: false,
  deleted: true,
  comment: isMarkedAnew ? MARKED_ANEW : 'Retracted.',
});

/** A line of `hashes.csv`, by which MISP finds a value in a feed that it has not pulled. */
export const hashLine = (value: string, eventUuid: string) =>
  `${createHash('md5').update(value).digest('hex')},${eventUuid}\n`;
