import type { Schema } from '../platform/store/schema.ts';
import type * as access from './access.ts';
import type * as intelligence from './intelligence.ts';
import { initial } from './migrations/001-initial.ts';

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
    report_texts: Owned<intelligence.ReportBody>;
    pending_reports: Owned<intelligence.PendingReport>;
    iocs: Owned<intelligence.Ioc>;
    sightings: Owned<intelligence.Sighting>;
    ignored_values: Owned<intelligence.Ignored>;
    entities: Owned<intelligence.Entity>;
    report_entities: Owned<{ entity_id: string; report_id: string }>;
    match_terms: Owned<{ term: string; published_at: number; report_id: string }>;
    threat_events: Owned<intelligence.ThreatEvent>;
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
    report_texts: { key: ['report_id'] },
    pending_reports: { key: ['report_id'] },
    iocs: { key: ['id'] },
    sightings: { key: ['report_id', 'place'] },
    ignored_values: { key: ['report_id', 'place'] },
    entities: { key: ['id'] },
    report_entities: { key: ['entity_id', 'report_id'] },
    match_terms: { key: ['term', 'published_at', 'report_id'] },
    threat_events: { key: ['id'], overlaid: true },
  },
};
