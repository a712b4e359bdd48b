import type { Migration } from '../../../platform/store/schema.ts';

export const threatEvents: Migration = ({ table, index, selective }) => {
  table(
    'match_terms',
    { term: 'text', published_at: 'integer', arrived_at: 'integer', report_id: 'id' },
    ['term', 'published_at', 'arrived_at'],
    'narrow',
  );
  index('match_terms', ['term', 'published_at'], 'acrossAccounts');
  table('pending_rematches', { report_id: 'id', queued_at: 'integer', failures: 'integer' }, ['report_id'], 'narrow');
  index('pending_rematches', ['queued_at']);
  index('pending_rematches', ['report_id'], 'acrossOwners');
  table('match_cards', { report_id: 'id', card: 'json', counted: 'json' }, ['report_id']);
  table('word_counts', { word: 'text', count: 'integer' }, ['word'], 'narrow');

  table(
    'threat_events',
    {
      id: 'id',
      title: 'text',
      summary: 'text',
      event_class: 'text',
      event_type: 'text',
      criticality: 'text',
      tlp: 'text',
      verification: 'text',
      merged_into: 'id?',
      credibility: 'integer',
      report_count: 'integer',
      source_count: 'integer',
      retracted: 'boolean',
      opened_at: 'integer',
      first_reported_at: 'integer',
      last_reported_at: 'integer',
      created_at: 'integer',
      updated_at: 'integer',
      subjects: 'json',
      touches: 'json',
    },
    ['id'],
  );
  index('threat_events', ['opened_at', 'id']);
  index('threat_events', ['updated_at']);
  index('threat_events', ['verification', 'opened_at', 'id']);
  selective('threat_events', ['verification']);
  index('threat_events', ['id'], 'acrossOwners');

  table(
    'facets',
    { facet_id: 'id', opened_at: 'integer', threat_event_id: 'id' },
    ['facet_id', 'opened_at', 'threat_event_id'],
    'narrow',
  );
  index('facets', ['threat_event_id']);
  table(
    'search_terms',
    { term: 'text', opened_at: 'integer', threat_event_id: 'id' },
    ['term', 'opened_at', 'threat_event_id'],
    'narrow',
  );
  table('filed_terms', { threat_event_id: 'id', terms: 'json' }, ['threat_event_id']);

  table(
    'curations',
    { threat_event_id: 'id', judgement: 'text?', merged_into: 'id?', pinned: 'boolean' },
    ['threat_event_id'],
    'narrow',
  );
  index('curations', ['merged_into']);
  table(
    'audit_log',
    {
      id: 'id',
      actor: 'text',
      subject_id: 'id',
      object_id: 'id?',
      decision: 'json',
      undone: 'boolean',
      created_at: 'integer',
    },
    ['id'],
  );
  index('audit_log', ['subject_id']);
  index('audit_log', ['object_id']);
  index('audit_log', ['created_at']);
};
