import type { Owned, WordIndex } from '../platform/store/schema.ts';
import type { Micros } from '../platform/time.ts';

export interface SavedSearch {
  id: string;
  name: string;
  /** As the client sent them. */
  criteria: object;
  created_at: Micros;
  updated_at: Micros;
}

interface ReportWords {
  report_id: string;
  threat_event_id: string;
  /** The occurrence's, so that the index gives matches in the order of the list. */
  opened_at: Micros;
  /** The entities and techniques whose names end `words`. */
  linked: string;
  /** Search words in the order of the text, with a space before and after each. */
  words: string;
}

export const REPORT_WORDS: WordIndex = {
  table: 'report_words',
  key: 'report_id',
  time: 'opened_at',
  id: 'threat_event_id',
};

declare module '../platform/store/schema.ts' {
  interface Tables {
    saved_searches: Owned<SavedSearch>;
    report_words: Owned<ReportWords>;
  }
}
