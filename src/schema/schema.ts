import type { Card } from '../analysis/matching/card.ts';
import type { Owned, Schema } from '../platform/store/schema.ts';
import type * as access from './access.ts';
import type * as intelligence from './intelligence.ts';
import type * as library from './library.ts';
import { initial } from './migrations/001/initial.ts';
import type { Source } from './sources.ts';

declare module '../platform/store/schema.ts' {
  interface Tables {
    accounts: Owned<access.Account>;
    /** An account that is gone, and whose rows are still being deleted. */
    pending_erasures: Owned<{ account_id: string }>;
    users: Owned<access.User>;
    passes: Owned<access.Pass>;
    /** Tries at a password until a time, by the hash of an email or a network address. */
    sign_in_attempts: Owned<{ ends_at: number; subject: string; attempts: number }>;
    api_keys: Owned<access.ApiKey>;
    /** The current minute of a key, user or feed, and how many of its calls the servers have leased. */
    rate_windows: Owned<{ holder_id: string; ends_at: number; leased: number }>;
    credit_use: Owned<access.CreditUse>;
    key_usage: Owned<access.KeyUsage>;
    idempotent_answers: Owned<access.IdempotentAnswer>;
    reports: Owned<intelligence.Report>;
    report_overlays: Owned<intelligence.ReportOverlay>;
    report_origins: Owned<intelligence.ReportOrigin>;
    report_texts: Owned<intelligence.ReportBody>;
    pending_reports: Owned<intelligence.PendingReport>;
    entities: Owned<library.Entity>;
    entity_names: Owned<library.EntityName>;
    entity_links: Owned<library.EntityLink>;
    tracked_entities: Owned<{ entity_id: string }>;
    library_records: Owned<library.LibraryRecord>;
    epss_scores: Owned<library.EpssScore>;
    warning_lists: Owned<library.StoredWarningList>;
    marks: Owned<library.Mark>;
    /** Each of the report's IOCs was created before `sighted_by`, which is 0 if it has none. */
    report_entities: Owned<{ entity_id: string; published_at: number; report_id: string; sighted_by: number }>;
    match_terms: Owned<{ term: string; published_at: number; arrived_at: number; report_id: string }>;
    /** `counted` holds the words that the report added to `word_counts`. */
    match_cards: Owned<{ report_id: string; card: Card; counted: string[] }>;
    word_counts: Owned<{ word: string; count: number }>;
    /** A shared report that the account's private occurrences have yet to be compared with. */
    pending_rematches: Owned<{ report_id: string; queued_at: number; failures: number }>;
    threat_events: Owned<intelligence.ThreatEvent>;
    curations: Owned<intelligence.Curation>;
    audit_log: Owned<intelligence.AuditEntry<intelligence.Decision | access.Amendment>>;
    sources: Owned<Source>;
    facets: Owned<intelligence.Facet>;
    search_terms: Owned<intelligence.SearchTerm>;
    filed_terms: Owned<intelligence.FiledTerms>;
  }
}

export const SCHEMA: Schema = { migrations: [initial], overlaid: ['threat_events', 'iocs'] };
