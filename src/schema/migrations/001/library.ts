import type { Migration } from '../../../platform/store/schema.ts';

export const library: Migration = ({ table, index }) => {
  table(
    'entities',
    {
      id: 'id',
      type: 'text',
      name: 'text',
      external_id: 'text?',
      sort_key: 'text',
      provisional: 'boolean',
      folded_into: 'id?',
      created_at: 'integer',
      updated_at: 'integer',
      catalogues: 'json',
      aliases: 'json',
      external_ids: 'json',
      facts: 'json',
      description: 'text',
    },
    ['id'],
  );
  index('entities', ['type', 'sort_key', 'id']);
  index('entities', ['id'], 'acrossOwners');
  table(
    'entity_names',
    { type: 'text', name_key: 'text', entity_id: 'id', name: 'text', is_primary: 'boolean' },
    ['name_key', 'type', 'entity_id', 'name'],
    'narrow',
  );
  index('entity_names', ['entity_id']);
  table('entity_links', { from_id: 'id', to_id: 'id' }, ['from_id', 'to_id'], 'narrow');
  index('entity_links', ['to_id']);
  table('tracked_entities', { entity_id: 'id' }, ['entity_id'], 'narrow');
  table('library_records', { catalogue: 'text', record_id: 'text', entity_id: 'id', record: 'json' }, [
    'catalogue',
    'record_id',
  ]);
  index('library_records', ['entity_id']);
  table('epss_scores', { cve: 'text', score: 'integer' }, ['cve'], 'narrow');
  table('warning_lists', { name: 'text', type: 'text', entries: 'text' }, ['name']);
  table('marks', { name: 'text', value: 'text' }, ['name'], 'narrow');
  table(
    'report_entities',
    { entity_id: 'id', published_at: 'integer', report_id: 'id', sighted_by: 'integer' },
    ['entity_id', 'published_at', 'report_id'],
    'narrow',
  );
};
