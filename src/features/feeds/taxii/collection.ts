import { MARKINGS } from '../../../formats/stix/markings.ts';
import type { StixObject } from '../../../formats/stix/objects.ts';
import { TLPS } from '../../../formats/tlp.ts';
import { unique } from '../../../platform/collections.ts';
import { readId } from '../../../platform/ids.ts';
import type { View } from '../../../platform/store/handles.ts';
import { type Builder, given, type Slots, VIEWER } from '../../../platform/store/query.ts';
import { type Micros, parseTime } from '../../../platform/time.ts';
import type { Feed } from '../../../schema/feeds.ts';
import { entryToStix } from '../stix.ts';
import type { Filters } from './filters.ts';

export interface Added {
  object: StixObject;
  added: Micros;
  version: string;
}

const INDICATOR = 'indicator--';
const DEFINITIONS = unique(Object.values(MARKINGS).flat());

function versionOf(object: StixObject): string {
  const { created, modified } = object as StixObject & { created: string; modified?: string };
  return modified ?? created;
}

/**
 * The definitions count as added just before the feed was made, and so ahead of every indicator. A walk gives those
 * that the feed allows. Any of them can be had by id, as a revoked indicator may bear one that is allowed no longer.
 */
function markingsOf(feed: Feed, { after, ids, types, versions }: Filters): Added[] {
  if (types && !types.includes('marking-definition')) return [];
  const allowed = TLPS.filter(
    (tlp, rank) => rank <= TLPS.indexOf(feed.max_tlp) || (tlp === 'TLP:RED' && feed.include_report_ids.length > 0),
  );
  const wanted = ids ?? allowed.flatMap((tlp) => MARKINGS[tlp].map(({ id }) => id));
  return DEFINITIONS.map((object, index) => ({
    object,
    added: feed.created_at - DEFINITIONS.length + index,
    version: versionOf(object),
  })).filter(
    ({ object, added, version }) =>
      added > after && wanted.includes(object.id) && (versions?.includes(parseTime(version) ?? 0) ?? true),
  );
}

type Sought = { feedId: string; after: Micros; limit: number; ids?: string[]; versions?: Micros[] };

const entriesAdded = (db: Builder, $: Slots<Sought>) =>
  db
    .selectFrom('feed_entries')
    .selectAll()
    .where('owner', '=', VIEWER)
    .where('feed_id', '=', $.feedId)
    .where((eb) =>
      eb.and(
        given([
          $.ids && eb('id', 'in', $.ids),
          $.versions && eb('updated_at', 'in', $.versions),
          // The sum keeps a look-up by id off the index of times, which would be read from end to end.
          eb($.ids ? eb('updated_at', '+', eb.lit(0)) : 'updated_at', '>', $.after),
        ]),
      ),
    )
    .orderBy((eb) => ($.ids ? eb('updated_at', '+', eb.lit(0)) : eb.ref('updated_at')))
    .limit($.limit);

async function indicatorsOf(view: View, feed: Feed, filters: Filters): Promise<Added[]> {
  const { after, limit, types, versions } = filters;
  if (types && !types.includes('indicator')) return [];
  const ids = filters.ids?.flatMap((id) => (id.startsWith(INDICATOR) && readId(id.slice(INDICATOR.length))) || []);
  const entries = await view.all(entriesAdded, { feedId: feed.id, after, limit: limit + 1, ids, versions });
  return entries.flatMap((entry) =>
    entryToStix(entry).map((object) => ({ object, added: entry.updated_at, version: versionOf(object) })),
  );
}

/** A page of a feed's objects, in the order in which their latest versions were added. */
export async function pageOf(view: View, feed: Feed, filters: Filters): Promise<{ rows: Added[]; more: boolean }> {
  if (filters.specVersions && !filters.specVersions.includes('2.1')) return { rows: [], more: false };
  const rows = [...markingsOf(feed, filters), ...(await indicatorsOf(view, feed, filters))];
  return { rows: rows.slice(0, filters.limit), more: rows.length > filters.limit };
}
