import type { Migration } from '../../platform/store/schema.ts';

export const initial: Migration = ({ table, index }) => {
  table('owners', { last_stamp: 'integer' }, []);

  table('accounts', { id: 'id', name: 'text', secret: 'text', monthly_credits: 'integer', created_at: 'integer' }, []);
  index('accounts', ['id'], 'acrossOwners');

  table(
    'users',
    { id: 'id', email: 'text', role: 'text', active: 'boolean', operator: 'boolean', created_at: 'integer' },
    ['id'],
  );
  index('users', ['email'], 'unique');

  table(
    'api_keys',
    {
      id: 'id',
      user_id: 'id',
      name: 'text',
      hash: 'text',
      prefix: 'text',
      last_four: 'text',
      scopes: 'json',
      rate_limit: 'integer',
      credit_cap: 'integer?',
      expires_at: 'integer?',
      revoked_at: 'integer?',
      created_at: 'integer',
    },
    ['id'],
  );
  index('api_keys', ['hash'], 'acrossOwners');
  index('api_keys', ['id'], 'acrossOwners');

  table('credit_use', { month: 'text', holder_id: 'id', used: 'integer' }, ['month', 'holder_id'], 'narrow');
  table(
    'key_usage',
    { key_id: 'id', day: 'text', endpoint: 'text', calls: 'integer', credits: 'integer' },
    ['key_id', 'day', 'endpoint'],
    'narrow',
  );
  table('idempotent_answers', { token: 'text', fingerprint: 'text', answer: 'json', created_at: 'integer' }, ['token']);
  index('idempotent_answers', ['created_at']);

  table(
    'reports',
    {
      id: 'id',
      title: 'text',
      source: 'text',
      module: 'text',
      icon_url: 'text?',
      url: 'text?',
      reliability: 'text',
      report_type: 'text',
      report_subtype: 'text?',
      tlp: 'text',
      criticality: 'text',
      sectors: 'json',
      regions: 'json',
      status: 'text',
      threat_event_id: 'id?',
      detached: 'boolean',
      retracted: 'boolean',
      published_at: 'integer',
      created_at: 'integer',
      updated_at: 'integer',
      failure_reason: 'text?',
      ioc_count: 'integer',
      testimony: 'json?',
      match_reasons: 'json',
      moves: 'json',
      findings: 'json?',
    },
    ['id'],
  );
  index('reports', ['published_at', 'id']);
  index('reports', ['updated_at']);
  index('reports', ['status', 'published_at', 'id']);
  index('reports', ['threat_event_id', 'published_at', 'id']);

  table('report_overlays', { id: 'id', detached: 'boolean', updated_at: 'integer' }, ['id'], 'narrow');
  index('report_overlays', ['updated_at']);

  table(
    'sources',
    {
      id: 'id',
      module: 'text',
      url: 'text',
      publisher: 'text?',
      reliability: 'text?',
      icon_url: 'text?',
      headers: 'json',
      full_text: 'boolean',
      interval: 'integer',
      enabled: 'boolean',
      due_at: 'integer',
      progress: 'json',
      failures: 'integer',
      items: 'integer',
      last_success_at: 'integer?',
      last_error: 'text?',
      last_error_at: 'integer?',
      created_at: 'integer',
    },
    ['id'],
  );

  table('report_texts', { report_id: 'id', hints: 'json', stated: 'json?', text: 'text' }, ['report_id']);
  table(
    'report_origins',
    {
      identity: 'text',
      report_id: 'id',
      channel: 'text',
      feed: 'text?',
      entry: 'text?',
      content: 'text',
      modified_at: 'integer?',
    },
    ['identity'],
    'narrow',
  );

  table(
    'pending_reports',
    { report_id: 'id', length: 'integer', attempts: 'integer', queued_at: 'integer', due_at: 'integer' },
    ['report_id'],
    'narrow',
  );
  index('pending_reports', ['queued_at']);

  table(
    'iocs',
    {
      id: 'id',
      kind: 'text',
      value: 'text',
      tlp: 'text',
      verdict: 'text',
      confidence: 'integer?',
      whitelist_reason: 'text?',
      retracted: 'boolean',
      first_seen: 'integer',
      last_seen: 'integer',
      valid_until: 'integer?',
      report_count: 'integer',
      created_at: 'integer',
      updated_at: 'integer',
      generation: 'integer',
      lookup_key: 'text',
    },
    ['id'],
  );
  index('iocs', ['created_at']);
  index('iocs', ['updated_at']);
  index('iocs', ['lookup_key']);

  table(
    'sightings',
    {
      report_id: 'id',
      place: 'integer',
      ioc_id: 'id',
      verdict: 'text',
      confidence: 'integer',
      tlp: 'text',
      seen_at: 'integer',
      valid_until: 'integer?',
      whitelist_reason: 'text?',
      evidence: 'text',
    },
    ['report_id', 'place'],
  );
  index('sightings', ['ioc_id', 'seen_at']);

  table(
    'ignored_values',
    { report_id: 'id', place: 'integer', kind: 'text', value: 'text', reason: 'text' },
    ['report_id', 'place'],
    'narrow',
  );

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
    ['type', 'name_key', 'entity_id', 'name'],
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
    { entity_id: 'id', published_at: 'integer', report_id: 'id' },
    ['entity_id', 'published_at', 'report_id'],
    'narrow',
  );

  table(
    'match_terms',
    { term: 'text', published_at: 'integer', arrived_at: 'integer', report_id: 'id' },
    ['term', 'published_at', 'arrived_at'],
    'narrow',
  );
  index('match_terms', ['term', 'published_at'], 'acrossAccounts');
  table('pending_rematches', { report_id: 'id', queued_at: 'integer', failures: 'integer' }, ['report_id'], 'narrow');
  index('pending_rematches', ['queued_at']);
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
    },
    ['id'],
  );
  index('threat_events', ['opened_at', 'id']);
  index('threat_events', ['updated_at']);
  index('threat_events', ['verification', 'opened_at', 'id']);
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
};
