import type { Migration } from '../../../platform/store/schema.ts';

export const alerts: Migration = ({ table, index }) => {
  table(
    'alert_rules',
    {
      id: 'id',
      name: 'text',
      criteria: 'json?',
      saved_search_id: 'id?',
      query: 'json?',
      on_ingest: 'boolean',
      enabled: 'boolean',
      disabled_reason: 'text?',
      webhook: 'json?',
      created_at: 'integer',
      updated_at: 'integer',
    },
    ['id'],
  );
  index('alert_rules', ['created_at']);
  index('alert_rules', ['updated_at']);
  table(
    'alert_matches',
    { rule_id: 'id', threat_event_id: 'id', holds: 'boolean', announced: 'json', matched_at: 'integer' },
    ['rule_id', 'threat_event_id'],
  );
  index('alert_matches', ['rule_id', 'holds', 'matched_at']);
  index('alert_matches', ['threat_event_id'], 'acrossOwners');
};
