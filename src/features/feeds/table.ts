import { csvChunks } from '../../formats/csv.ts';
import type { View } from '../../platform/store/handles.ts';
import { walk } from '../../platform/store/listing.ts';
import { formatTime, formatTimeOrNull } from '../../platform/time.ts';
import type { Feed, FeedEntry } from '../../schema/feeds.ts';
import { currentEntries } from './queries.ts';

const presentEntry = (entry: FeedEntry) => ({
  id: entry.id,
  kind: entry.kind,
  value: entry.value,
  tlp: entry.tlp,
  verdict: entry.verdict,
  confidence: entry.confidence,
  first_seen: formatTime(entry.first_seen),
  last_seen: formatTime(entry.last_seen),
  valid_until: formatTimeOrNull(entry.valid_until),
  updated_at: formatTime(entry.updated_at),
});

/** The current entries as CSV, oldest first. */
export function lookupTable(view: View, feed: Feed): AsyncIterable<string> {
  async function* rows() {
    for await (const batch of walk(view, currentEntries, { feedId: feed.id, addedBy: feed.changed_at }))
      yield batch.map(presentEntry);
  }
  return csvChunks(
    ['id', 'kind', 'value', 'tlp', 'verdict', 'confidence', 'first_seen', 'last_seen', 'valid_until', 'updated_at'],
    rows(),
  );
}
