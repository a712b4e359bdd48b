import type { Product } from '../formats/catalogues/types.ts';
import { groupBy, lower } from '../platform/collections.ts';
import { oneLine } from '../platform/text.ts';
import type { Micros } from '../platform/time.ts';
import type { Hint } from './entities/types.ts';
import { type Indicator, identityOf, type Observable, VERDICTS, type Verdict } from './indicators/types.ts';
import { neverBlockReason, type WarningLists } from './indicators/warning-lists.ts';
import type { EventType, Victim } from './profile/types.ts';
import { cutAtWord } from './text/sentences.ts';

/** One version of a record that its publisher revises under a lasting id. */
export interface Revision {
  id: string;
  modified: Micros;
}

/** An indicator as its publisher gives it, refanged and normalised. Warning lists still apply to it. */
export interface StatedIndicator extends Observable {
  verdict: Verdict;
  confidence?: number;
  /** The publisher's own date; the report's by default. */
  seenAt?: Micros;
  /** Where the publisher gives a span, which `seenAt` ends. */
  firstSeenAt?: Micros;
  validUntil?: Micros;
  revision?: Revision;
  /** From another Watchfloor's feed: the sum of all that it now knows of the value, already weighed and aged. */
  relayed?: true;
  /** The publisher's comment, shown as its evidence. */
  comment?: string;
  /** The publisher has taken it back, which withdraws this publisher's support for it. */
  retracted?: true;
}

/** What a structured source says outright. It stands in place of what analysis would have to guess. */
export interface Stated {
  /** A technique is named by its ATT&CK id, a vulnerability by its CVE id. */
  entities?: Hint[];
  /** When given, even empty, the text is not searched for indicators. */
  indicators?: StatedIndicator[];
  /** When given, even empty, the text is not searched for victims. */
  victims?: Victim[];
  /** Those that have the flaws. When given, even empty, the text is not searched for products. */
  products?: Product[];
  sectors?: string[];
  regions?: string[];
  eventType?: EventType;
  /** The text is not searched for entities: it is a criminal's prose about a victim, or a table. */
  onlyTheseEntities?: true;
  /** It joins no occurrence, and no report joins it. */
  standsAlone?: true;
}

/** An indicator ready to be stored, whether it was found in the text or stated. */
export interface JudgedIndicator
  extends Indicator,
    Pick<StatedIndicator, 'seenAt' | 'firstSeenAt' | 'validUntil' | 'revision' | 'relayed'> {
  whitelistReason?: string;
}

const CONFIDENCE: Record<Verdict, number> = { MALICIOUS: 85, SUSPICIOUS: 50, UNKNOWN: 20, BENIGN: 0 };
const LONGEST_COMMENT = 240;

/** Each value once, by its most alarming statement. One that may never be blocked keeps its verdict, and gains the reason. */
export function judgeStated(stated: StatedIndicator[], lists: WarningLists): JudgedIndicator[] {
  const standing = stated.filter(({ retracted }) => !retracted);
  return [...groupBy(standing, identityOf).values()].map((statements) => {
    const {
      comment = '',
      verdict,
      confidence = CONFIDENCE[verdict],
      ...value
    } = statements.reduce((a, b) => (lower(VERDICTS, a.verdict, b.verdict) === a.verdict ? a : b));
    const evidence = cutAtWord(oneLine(comment), LONGEST_COMMENT);
    const whitelistReason = neverBlockReason(value, lists);
    const bounded = Math.round(Math.min(100, Math.max(0, confidence)));
    return { ...value, evidence, verdict, confidence: bounded, ...(whitelistReason && { whitelistReason }) };
  });
}
