import { randomUUID } from 'node:crypto';
import { unescape as percentDecoded } from 'node:querystring';
import { invalid } from '../../platform/errors.ts';
import { readId } from '../../platform/ids.ts';
import type { Change, Reader } from '../../platform/store/handles.ts';
import { VIEWER } from '../../platform/store/query.ts';
import { quoted, readHttpUrl } from '../../platform/text.ts';
import { formatTime, formatTimeOrNull, MINUTE, type Micros } from '../../platform/time.ts';
import type { Source } from '../../schema/sources.ts';
import type { ModuleName, Reliability } from '../../schema/vocabulary.ts';
import starter from './data/starter.json' with { type: 'json' };
import { withoutSecrets } from './secrets.ts';

export interface SourceOptions {
  module: ModuleName;
  publisher?: string | undefined;
  reliability?: Reliability | undefined;
  icon?: string | undefined;
  /** Minutes. */
  interval?: number | undefined;
  headers?: Record<string, string>;
  fullText?: boolean | undefined;
}

const DEFAULT_INTERVAL = 30;

/** A user name and password in the address become a header, so that they are kept with the other credentials. */
function readAddress(typed: string): Pick<Source, 'url' | 'headers'> {
  const url = readHttpUrl(typed.trim());
  if (!url) throw invalid("A source's address must start with http:// or https://.");
  const pair = percentDecoded(`${url.username}:${url.password}`);
  const headers: Source['headers'] =
    pair === ':' ? {} : { authorization: `Basic ${Buffer.from(pair).toString('base64')}` };
  return { url: Object.assign(url, { username: '', password: '', hash: '' }).href, headers };
}

const sourceAt = (change: Change, url: string, module: ModuleName) =>
  change.first((db) =>
    db
      .selectFrom('sources')
      .selectAll()
      .where('owner', '=', VIEWER)
      .where('url', '=', url)
      .where('module', '=', module),
  );

/** Adding an address that the owner already polls with this module gives that source these settings, and enables it. */
export async function addSource(change: Change, address: string, options: SourceOptions, now: Micros): Promise<string> {
  const { url, headers } = readAddress(address);
  const { module } = options;
  // The links of leak sites and forums lead to criminals' hosts.
  if (options.fullText && module !== 'rss') throw invalid('--full-text is only for the rss module.');
  const known = await sourceAt(change, url, module);
  const history = known ?? {
    id: randomUUID(),
    progress: {},
    failures: 0,
    items: 0,
    last_success_at: null,
    last_error: null,
    last_error_at: null,
    created_at: now,
  };
  await change.put('sources', [
    {
      ...history,
      module,
      url,
      headers: { ...headers, ...options.headers },
      publisher: options.publisher ?? null,
      reliability: options.reliability ?? null,
      icon_url: options.icon ?? null,
      full_text: options.fullText ?? false,
      interval: (options.interval ?? DEFAULT_INTERVAL) * MINUTE,
      enabled: true,
      due_at: now,
    },
  ]);
  return history.id;
}

/** Adds the starter sources that are missing. One that the operator has changed or disabled stays as it is. */
export async function addStarterSources(change: Change, now: Micros): Promise<number> {
  let added = 0;
  for (const { url, ...options } of starter as (SourceOptions & { url: string })[]) {
    if (await sourceAt(change, url, options.module)) continue;
    await addSource(change, url, options, now);
    added++;
  }
  return added;
}

export async function requireSource(store: Reader, typed: string) {
  const id = readId(typed.trim());
  const source = id && (await store.first((db) => db.selectFrom('sources').selectAll().where('id', '=', id)));
  if (!source) throw invalid(`No source has the id ${quoted(typed)}. "watchfloor sources list" shows the ids.`);
  return source;
}

export const SOURCE_HEALTHS = ['healthy', 'failing', 'waiting', 'disabled'] as const;

export function healthOf(source: {
  enabled: boolean;
  failures: number;
  last_success_at: unknown;
}): (typeof SOURCE_HEALTHS)[number] {
  if (!source.enabled) return 'disabled';
  if (source.failures > 0) return 'failing';
  return source.last_success_at ? 'healthy' : 'waiting';
}

export async function listSources(store: Reader) {
  const sources = await store.all((db) =>
    db
      .selectFrom('sources')
      .leftJoin('accounts', 'accounts.owner', 'sources.owner')
      .selectAll('sources')
      .select('accounts.id as account_id')
      .orderBy('sources.created_at')
      .orderBy('url'),
  );
  return sources.map((source) => ({
    id: source.id,
    module: source.module,
    publisher: source.publisher,
    url: withoutSecrets(source.url),
    account_id: source.account_id,
    enabled: source.enabled,
    interval_minutes: source.interval / MINUTE,
    items: source.items,
    failures: source.failures,
    last_success_at: formatTimeOrNull(source.last_success_at),
    last_error_at: formatTimeOrNull(source.last_error_at),
    last_error: source.last_error,
    next_poll_at: source.enabled ? formatTime(source.due_at) : null,
  }));
}

export function readHeaders(written: string[] = []): Record<string, string> {
  const headers = written.map((header) => /^([\w-]+):\s*([ -~]+)$/.exec(header.trim()));
  if (headers.includes(null)) throw invalid('A header must be written as "Name: value".');
  return Object.fromEntries(headers.map((match) => [match?.[1]?.toLowerCase(), match?.[2]]));
}
