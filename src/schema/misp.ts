import type { Tlp } from '../formats/tlp.ts';
import type { Owned } from '../platform/store/schema.ts';
import type { Micros } from '../platform/time.ts';

interface MispFeed {
  feed_id: string;
  /** Its events follow from every change of an entry up to this stamp. */
  placed_to: Micros;
}

/** A batch of one feed's values that bear the same marking. */
export interface MispEvent {
  feed_id: string;
  id: string;
  tlp: Tlp;
  /** Counts the events of this marking, from 1. */
  part: number;
  /** Deleted attributes count too. */
  size: number;
  /** Whole seconds, as MISP compares them. */
  timestamp: number;
  created_at: Micros;
}

/** A value's lasting place in an event. It has one for each marking that it has borne, since MISP never drops a tag. */
export interface MispAttribute {
  feed_id: string;
  value_id: string;
  tlp: Tlp;
  event_id: string;
  /** The value's latest entry. */
  entry_id: string;
  deleted: boolean;
  timestamp: number;
}

declare module '../platform/store/schema.ts' {
  interface Tables {
    misp_feeds: Owned<MispFeed>;
    misp_events: Owned<MispEvent>;
    misp_attributes: Owned<MispAttribute>;
  }
}
