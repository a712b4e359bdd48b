import type { Card } from '../analysis/matching/card.ts';
import type { Schema } from '../platform/store/schema.ts';
import type * as access from './access.ts';
import type * as intelligence from './intelligence.ts';
import type * as library from './library.ts';
import { initial } from './migrations/001-initial.ts';
import type { Source } from './sources.ts';

type Owned<Row> = Row & { owner: number };

declare module '../platform/store/schema.ts' {
  interface Tables {
    accounts: Owned<access.Account>;
    users: Owned<access.User>;
    api_keys: Owned<access.ApiKey>;
    credit_use: Owned<access.CreditUse>;
    key_usage: Owned<access.KeyUsage>;
    idempotent_answers: Owned<access.IdempotentAnswer>;
    reports: Owned<intelligence.Report>;
    report_overlays: Owned<intelligence.ReportOverlay>;
    report_origins: Owned<intelligence.ReportOrigin>;
    report_texts: Owned<intelligence.ReportBody>;
    pending_reports: Owned<intelligence.PendingReport>;
    iocs: Owned<intelligence.Ioc>;
    sightings: Owned<intelligence.Sighting>;
    ignored_values: Owned<intelligence.Ignored>;
    entities: Owned<library.Entity>;
    entity_names: Owned<library.EntityName>;
    entity_links: Owned<library.EntityLink>;
    tracked_entities: Owned<{ entity_id: string }>;
    library_records: Owned<library.LibraryRecord>;
    epss_scores: Owned<library.EpssScore>;
    warning_lists: Owned<library.StoredWarningList>;
    marks: Owned<library.Mark>;
    report_entities: Owned<{ entity_id: string; published_at: number; report_id: string }>;
    match_terms: Owned<{ term: string; published_at: number; arrived_at: number; report_id: string }>;
    /** `counted` holds the words that the report added to `word_counts`. */
    match_cards: Owned<{ report_id: string; card: Card; counted: string[] }>;
    word_counts: Owned<{ word: string; count: number }>;
    /** A shared report that the account's private occurrences have yet to be compared with. */
    pending_rematches: Owned<{ report_id: string; queued_at: number; failures: number }>;
    threat_events: Owned<intelligence.ThreatEvent>;
    curations: Owned<intelligence.Curation>;
    audit_log: Owned<intelligence.AuditEntry>;
    sources: Owned<Source>;
    facets: Owned<intelligence.Facet>;
    search_terms: Owned<intelligence.SearchTerm>;
    filed_terms: Owned<intelligence.FiledTerms>;
  }
}

export const SCHEMA: Schema = {
  migrations: [initial],
  tables: {
    owners: { key: [] },
    accounts: { key: [] },
    users: { key: ['id'] },
    api_keys: { key: ['id'] },
    credit_use: { key: ['month', 'holder_id'] },
    key_usage: { key: ['key_id', 'day', 'endpoint'] },
    idempotent_answers: { key: ['token'] },
    reports: { key: ['id'] },
    report_overlays: { key: ['id'] },
    report_origins: { key: ['identity'] },
    report_texts: { key: ['report_id'] },
    pending_reports: { key: ['report_id'] },
    iocs: { key: ['id'] },
    sightings: { key: ['report_id', 'place'] },
    ignored_values: { key: ['report_id', 'place'] },
    entities: { key: ['id'] },
    entity_names: { key: ['type', 'name_key', 'entity_id', 'name'] },
    entity_links: { key: ['from_id', 'to_id'] },
    tracked_entities: { key: ['entity_id'] },
    library_records: { key: ['catalogue', 'record_id'] },
    epss_scores: { key: ['cve'] },
    warning_lists: { key: ['name'] },
    marks: { key: ['name'] },
    report_entities: { key: ['entity_id', 'published_at', 'report_id'] },
    match_terms: { key: ['term', 'published_at', 'arrived_at'] },
    match_cards: { key: ['report_id'] },
    word_counts: { key: ['word'] },
    pending_rematches: { key: ['report_id'] },
    threat_events: { key: ['id'], overlaid: true },
    curations: { key: ['threat_event_id'] },
    audit_log: { key: ['id'] },
    search_terms: { key: ['term', 'opened_at', 'threat_event_id'] },
    filed_terms: { key: ['threat_event_id'] },
    sources: { key: ['id'] },
    facets: { key: ['facet_id', 'opened_at', 'threat_event_id'] },
  },
};
