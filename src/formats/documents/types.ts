import type { Micros } from '../../platform/time.ts';

/** What a file says, as plain text. A title is empty if the file has none. */
export interface Document {
  title: string;
  text: string;
  publishedAt?: Micros | undefined;
  source?: string | undefined;
  url?: string | undefined;
}

export interface NamedBytes {
  name: string;
  bytes: Buffer;
}
