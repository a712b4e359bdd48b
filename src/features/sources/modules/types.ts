import type { ReportType } from '../../../analysis/profile/types.ts';
import type { Stated, StatedIndicator } from '../../../analysis/stated.ts';
import type { Tlp } from '../../../formats/tlp.ts';
import type { Micros } from '../../../platform/time.ts';
import type { ModuleName, Reliability } from '../../../schema/vocabulary.ts';

/** A report as a module reads it. Intake cleans its text, cuts an overlong title and drops a link that is not http(s). */
export interface CollectedReport {
  /**
   * The same whenever and wherever this item comes again, edited or not: an article's address without its tracking
   * parameters, a STIX id. It starts with a word for its kind, as identities are compared across modules.
   */
  identity: string;
  title: string;
  /** Plain text. */
  text: string;
  url?: string | undefined;
  publishedAt?: Micros | undefined;
  /** When the publisher last edited it, if it says. An older version never replaces a newer one. */
  modifiedAt?: Micros | undefined;
  /**
   * For a feed's item with an id of its own, since a feed may use one link for item after item. `link` is the
   * identity that its link alone would give it, and `LINK ID` the one that it has where the link is shared.
   */
  entry?: { feed: string; id: string; link: string } | undefined;
  /** What tells an edit from a repeat; by default its title, text and stated facts. */
  version?: string | undefined;
  /** The publisher, where the item names one. A source's own publisher name comes first. */
  source?: string | undefined;
  iconUrl?: string | undefined;
  /** The strictest marking on the item or on any part of it. */
  tlp?: Tlp | undefined;
  stated?: Stated;
}

/** One of the things that a file or an answer holds. `place` finds it again, as "line 7" or "item 3". */
export type Item = { place: string } & (
  | { report: CollectedReport }
  /** A value of a list, which becomes an IOC with no report and no Threat Event. */
  | { listed: StatedIndicator; tlp?: Tlp | undefined; source?: string | undefined }
  /** The identity of a report that its publisher has taken back. */
  | { withdrawn: string }
  /** The reason, as the end of a sentence: "it has no title." */
  | { skipped: string }
);

/** A file, or the body of one answer. */
export interface Payload {
  /** The file's name, or the address. */
  name: string;
  bytes: AsyncIterable<Uint8Array>;
  /** The same bytes once more, for a streaming reader that must look ahead. A pipe has none. */
  again?: (() => AsyncIterable<Uint8Array>) | undefined;
  contentType?: string | undefined;
}

/** What a module may do to find its way through an upstream. */
export interface Upstream {
  /** The source's address. */
  url: string;
  /** What the last finished poll left, or nothing at first. */
  cursor: unknown;
  now: Micros;
  /** Credentials go only to the source's own origin. Throws unless the answer is 2xx. */
  fetch(url: string, headers?: Record<string, string>): Promise<Buffer>;
  /** As `fetch`, where the answer's headers matter too. */
  request(url: string, headers?: Record<string, string>): Promise<{ body: Buffer; headers: Record<string, unknown> }>;
  /** Hands a body to the module's `read` and stores its items. */
  take(name: string, body: Buffer): Promise<void>;
  /** Saves how far the poll has come. Call it only after the `take` of all that it covers. */
  advance(cursor: unknown): Promise<void>;
}

export interface Module {
  name: ModuleName;
  /** Its page in the console. It is stored here, and never derived from the name. */
  route: string;
  title: string;
  /** Unless given, analysis judges it. */
  reportType?: ReportType;
  /** Unless the source gives a grade. With neither, the publisher's is looked up. */
  reliability?: Reliability;
  /**
   * Pure. A bad item is skipped with its reason; input that is not of this format at all throws a Refusal that says
   * so. An index, such as a MISP manifest, gives no items.
   */
  read(payload: Payload): AsyncIterable<Item>;
  /** For an upstream of several pages or files. Without it, a poll is one conditional request of the source's address. */
  walk?(upstream: Upstream): Promise<void>;
}
