import { once } from '../../formats/stix/bundle.ts';
import * as stix from '../../formats/stix/objects.ts';
import { isNonEmpty } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import type { View } from '../../platform/store/handles.ts';
import { walk } from '../../platform/store/listing.ts';
import { SHARED, type Tables } from '../../platform/store/schema.ts';
import { iocsOfReport } from '../iocs/queries.ts';
import { iocToStix } from '../iocs/stix.ts';
import { entityIdsOf, readEntries } from '../library/entries.ts';
import { entityToStix, stixUuid } from '../library/stix.ts';
import type { Source } from './describe.ts';
import { sourcesOf } from './queries.ts';

/** A publisher is no more than its name, so it has one version, which is as old as the STIX standard's own markings. */
function publisherToStix({ owner, source }: Source, accountId: string): stix.StixObject {
  const uuid = stixUuid({ owner, id: derivedId('publisher', source) }, accountId);
  const since = Date.UTC(2017, 0, 20) * 1000;
  return stix.organization(
    { uuid, created: since, modified: since, tlp: owner === SHARED ? 'TLP:CLEAR' : 'TLP:RED' },
    source,
  );
}

/** A STIX report for each source, with its entities and indicators, and one for the occurrence that holds them all. */
export async function* threatEventToStix(view: View, accountId: string, event: Tables['threat_events']) {
  const sources = (await view.all(sourcesOf, { ids: [event.id] })).sort((a, b) => a.created_at - b.created_at);
  const entities = await readEntries(view, entityIdsOf(event.subjects));
  const written = new Set<string>();
  const unwritten = once(written);
  // A private entity gives way to a shared one with another id, and what refers to it then has a new version.
  const modifiedWith = (linked: Iterable<Tables['entities']>, stamp: number) =>
    [...linked].reduce((latest, { created_at }) => Math.max(latest, created_at), stamp);

  for (const source of sources) {
    const author = publisherToStix(source, accountId);
    const linked = entityIdsOf(source.findings).flatMap((id) => entities.get(id) ?? []);
    const named = linked.map((entity) => entityToStix(entity, accountId));
    const refs = named.map(({ id }) => id);
    yield unwritten([author, ...named]);
    for await (const iocs of walk(view, iocsOfReport, { reportId: source.id })) {
      const indicators = iocs.flatMap(iocToStix);
      refs.push(...indicators.map(({ id }) => id));
      yield unwritten(indicators);
    }
    const version = {
      uuid: source.id,
      created: source.created_at,
      modified: modifiedWith(linked, source.updated_at),
      tlp: source.tlp,
    };
    yield unwritten([
      stix.report(version, {
        name: source.title,
        description: source.findings.description,
        published: source.published_at,
        author,
        objectRefs: isNonEmpty(refs) ? refs : [author.id],
        labels: [source.report_type],
        references: source.url ? [{ source_name: source.source, url: source.url }] : [],
      }),
    ]);
  }

  const objectRefs = [...written];
  if (!isNonEmpty(objectRefs)) return;
  const modified = modifiedWith(entities.values(), event.updated_at);
  yield [
    stix.report(
      { uuid: stixUuid(event, accountId), created: event.created_at, modified, tlp: event.tlp },
      {
        name: event.title,
        description: event.summary,
        published: event.first_reported_at,
        objectRefs,
        labels: ['threat-event', event.event_class],
        references: [{ source_name: 'watchfloor', external_id: event.id }],
      },
    ),
  ];
}
