import { describeLastSeen } from '../../formats/stix/last-seen.ts';
import type { FeedEntry } from '../../schema/feeds.ts';
import { iocToStix } from '../iocs/stix.ts';

/** An entry never returns, so it has only one generation. */
export const entryToStix = (entry: FeedEntry) =>
  iocToStix({ ...entry, generation: 0 }).map((indicator) => ({
    ...indicator,
    description: describeLastSeen(entry.last_seen),
  }));
