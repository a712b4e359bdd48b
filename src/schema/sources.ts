import type { Micros } from '../platform/time.ts';
import type { ModuleName, Reliability } from './vocabulary.ts';

/** An upstream that is polled. All that it brings belongs to its owner. */
export interface Source {
  id: string;
  module: ModuleName;
  url: string;
  publisher: string | null;
  reliability: Reliability | null;
  icon_url: string | null;
  /** Credentials. They are sent to the source's own origin and never shown. */
  headers: Record<string, string>;
  /** Fetch each item's article, where a feed gives only a summary. */
  full_text: boolean;
  interval: Micros;
  enabled: boolean;
  /** A poll moves this ahead as it starts, so the source comes up again if the worker dies. */
  due_at: Micros;
  /** What lets the next poll ask only for what is new. */
  progress: { etag?: string | undefined; lastModified?: string | undefined; cursor?: unknown };
  /** Polls that have failed in a row. */
  failures: number;
  items: number;
  last_success_at: Micros | null;
  last_error: string | null;
  last_error_at: Micros | null;
  created_at: Micros;
}
