import type { KnownThreat } from '../../analysis/entities/types.ts';
import type { Library } from '../../analysis/knowledge.ts';
import type { View } from '../../platform/store/handles.ts';
import { listing, walk } from '../../platform/store/listing.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { SHARED } from '../../platform/store/schema.ts';

/** Changes with every import, which tells the analysis threads to learn the library anew. */
export const LIBRARY_VERSION = 'library-version';

const markNamed = (db: Builder, $: Slots<{ name: string }>) =>
  db.selectFrom('marks').select('value').where('name', '=', $.name);

export const readMark = async (view: View, name: string) => (await view.first(markNamed, { name }))?.value;

const catalogued = listing(
  (db: Builder, $: Slots<{ type: KnownThreat['type']; needsAlias: true | undefined }>) =>
    db
      .selectFrom('entities')
      .select(['id', 'name', 'aliases', 'facts', 'catalogues', 'sort_key'])
      .where('type', '=', $.type)
      .where('entities.owner', '=', SHARED)
      .where('provisional', '=', false)
      .$if($.needsAlias !== undefined, (query) =>
        query.where(({ exists, selectFrom }) =>
          exists(
            selectFrom('entity_names')
              .select('name')
              .whereRef('entity_id', '=', 'entities.id')
              .where('is_primary', '=', false),
          ),
        ),
      ),
  { table: 'entities', by: ['sort_key', 'id'], direction: 'asc' },
);

/** The shared catalogues as analysis needs them. Provisional names are no part of it: they are looked up by owner. */
export async function readLibrary(view: View): Promise<Library> {
  const threats: KnownThreat[] = [];
  for (const type of ['threat-actor', 'malware', 'vulnerability'] as const) {
    for await (const entries of walk(view, catalogued, { type, needsAlias: type === 'vulnerability' || undefined })) {
      for (const { id, name, aliases, facts, catalogues } of entries) {
        threats.push({
          id,
          type,
          name,
          aliases: aliases.map((alias) => alias.name),
          aliasSources: aliases.map((alias) => alias.sources),
          malwareTypes: facts.malware_types ?? [],
          catalogues,
        });
      }
    }
  }
  // Of two namesakes analysis takes the first, and the one in the starter is the better known.
  threats.sort((a, b) => Number(b.catalogues.includes('starter')) - Number(a.catalogues.includes('starter')));
  const lists = await view.all((db) =>
    db.selectFrom('warning_lists').select(['name', 'type', 'entries']).orderBy('name'),
  );
  return { threats, warningLists: lists.map((list) => ({ ...list, entries: list.entries.split('\n') })) };
}
