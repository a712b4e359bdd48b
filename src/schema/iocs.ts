import type { IgnoredValue, IocKind, Observable, Verdict } from '../analysis/indicators/types.ts';
import type { Revision } from '../analysis/stated.ts';
import type { Tlp } from '../formats/tlp.ts';
import type { Owned } from '../platform/store/schema.ts';
import type { Micros } from '../platform/time.ts';
import type { Reliability } from './vocabulary.ts';

/** One owner's knowledge of one value, derived from that owner's sightings of it, or an overlay on a shared row. */
export interface Ioc {
  id: string;
  kind: IocKind;
  value: string;
  tlp: Tlp;
  verdict: Verdict;
  confidence: number | null;
  /** From the account's allow-list, or else the `warning`. */
  whitelist_reason: string | null;
  retracted: boolean;
  /** `valid_until` had passed when it was last derived. */
  expired: boolean;
  first_seen: Micros;
  last_seen: Micros;
  valid_until: Micros | null;
  report_count: number;
  created_at: Micros;
  updated_at: Micros;
  /** When it next changes by age. Null in an overlay, which follows its shared row. */
  review_at: Micros | null;
  /** How often it has come back after a retraction. A revoked STIX id may never be used again. */
  generation: number;
  /** Why the warning lists say that it must never be blocked. */
  warning: string | null;
  /** The shared row of this id, as the account's allow-list leaves it. */
  overlay: boolean;
  /** All that the filters test, but for its value, as one number. */
  traits: number;
  /** Every state that it has ever had, and its highest confidence. It tells which filtered syncs may hold the row. */
  past_traits: number;
  lookup_key: string;
  host_key: string;
}

/** Who gave a sighting. */
export interface Voice {
  /** Its publisher's site and name, folded. */
  names: string[];
  /** Of its report's text, by which a copy is known. Empty for a list. */
  sketch: number[];
}

/** What a publisher said of a value. No warning list or allow-list changes it. */
export interface Sighting {
  report_id: string;
  /** The stamp of its recording, which keeps the order of the text. */
  place: number;
  ioc_id: string;
  verdict: Verdict;
  confidence: number;
  tlp: Tlp;
  reliability: Reliability;
  voice: Voice;
  /** The publisher's date. */
  dated_at: Micros;
  /** That date, or the time of its arrival if that was earlier. */
  seen_at: Micros;
  /** Where the publisher gives one, as for the next two. */
  first_seen_at: Micros | null;
  valid_until: Micros | null;
  revision: Revision | null;
  /** From another Watchfloor's feed, which has weighed its confidence already. */
  relayed: boolean;
  evidence: string;
}

interface Ignored extends IgnoredValue {
  report_id: string;
  place: number;
}

export interface AllowlistEntry extends Observable {
  id: string;
  reason: string;
  /** What it is filed under, for the IOCs that it may cover to find it. */
  entry_key: string;
  created_at: Micros;
}

/** The IOCs that a change of the allow-list has yet to reach: those after one row, and before a host key. */
export interface PendingAllowance {
  id: string;
  after_key: string;
  after_id: string;
  end_key: string;
}

/** The owner's IOCs that changed after a stamp have yet to be checked against the warning lists. */
interface PendingWarnings {
  queued_at: Micros;
  due_at: Micros;
  after: Micros;
}

declare module '../platform/store/schema.ts' {
  interface Tables {
    iocs: Owned<Ioc>;
    /** Every number that the owner's IOCs have had as `traits` or `past_traits`. */
    ioc_traits: Owned<{ traits: number }>;
    /** A run of the owner's IOCs, named by the `created_at` of its last. Each block ends at an edge, and begins past the one before. */
    ioc_segments: Owned<{ segment: Micros; edges: Micros[] }>;
    /** A piece of the table that says which blocks of a segment may hold a gram. */
    ioc_grams: Owned<{ segment: Micros; piece: number; bits: string }>;
    sightings: Owned<Sighting>;
    ignored_values: Owned<Ignored>;
    allowlist: Owned<AllowlistEntry>;
    pending_allowances: Owned<PendingAllowance>;
    pending_warnings: Owned<PendingWarnings>;
  }
}
