import { identityOf } from '../../analysis/indicators/types.ts';
import { publisherReliability } from '../../analysis/profile/publishers.ts';
import type { JudgedIndicator, StatedIndicator } from '../../analysis/stated.ts';
import type { Tlp } from '../../formats/tlp.ts';
import { groupBy } from '../../platform/collections.ts';
import { found, Refusal } from '../../platform/errors.ts';
import { inTurn } from '../../platform/store/batches.ts';
import type { Change } from '../../platform/store/handles.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import type { Clock, Micros } from '../../platform/time.ts';
import { recordListed, retractValues } from '../iocs/publishers.ts';
import { arrivalOf, type Channel, checkMarking, Restricted } from './arrivals.ts';
import type { CollectedReport, Item } from './modules/types.ts';
import { digest, type Identified, storeVersions, type Version, withdrawReport } from './origins.ts';

/** On SQLite a running server's debits wait for each batch. */
const BATCH_REPORTS = 50;
const BATCH_CHARACTERS = 300_000;
const BATCH_VALUES = 500;

/** Every item is counted once, under `imported`, `updated`, `withdrawn` or `skipped`. */
export interface Tally {
  imported: number;
  updated: number;
  withdrawn: number;
  /** Not stored, for whatever reason. */
  skipped: number;
  /** Those of the skipped that the store already had. */
  duplicates: number;
}

export interface Intake {
  store: Store;
  clock: Clock;
  /** Applies the warning lists to the values of a list, off the event loop. */
  judge(indicators: StatedIndicator[]): Promise<JudgedIndicator[]>;
  onSkip(place: string, reason: string): void;
  onProgress?(tally: Tally): void;
}

/** One run of an import or a poll. It stores items in short batches, and keeps what was read before any failure. */
export function createImporter({ store, clock, judge, onSkip, onProgress }: Intake, channel: Channel) {
  const tally: Tally = { imported: 0, updated: 0, withdrawn: 0, skipped: 0, duplicates: 0 };
  // Within a run the first of an identity wins, unless a later one is newer. Otherwise every run would find edits.
  const seen = new Map<string, Micros>();
  let versions = new Map<string, Version>();
  let values = new Map<string, { indicator: StatedIndicator; tlp: Tlp; source: string }>();
  const restricted: { value: StatedIndicator; source: string }[] = [];
  let characters = 0;

  const write = <T>(work: (change: Change) => Promise<T>) => inTurn(store, channel.owner, work);

  function count(items: number, { added = 0, updated = 0, withdrawn = 0 }): void {
    const duplicates = items - added - updated - withdrawn;
    tally.imported += added;
    tally.updated += updated;
    tally.withdrawn += withdrawn;
    tally.duplicates += duplicates;
    tally.skipped += duplicates;
  }

  async function flush(): Promise<void> {
    const [reports, listed] = [[...versions.values()], [...values.values()]];
    [versions, values, characters] = [new Map(), new Map(), 0];
    if (reports.length > 0) count(reports.length, await write((change) => storeVersions(change, channel, reports)));

    for (const group of groupBy(listed, ({ tlp, source }) => `${tlp} ${source}`).values()) {
      const { tlp, source } = found(group[0]);
      const publisher = { source, module: channel.module.name };
      const reliability = channel.reliability ?? channel.module.reliability ?? publisherReliability(source, null);
      const stated = group.map(({ indicator }) => indicator);
      const judged = await judge(stated);
      const outcome = await write(async (change) => ({
        ...(await recordListed(change, publisher, { tlp, reliability, created_at: clock() }, judged)),
        withdrawn: await retractValues(
          change,
          publisher,
          stated.filter(({ retracted }) => retracted),
        ),
      }));
      count(group.length, outcome);
    }
    for (const [source, group] of groupBy(restricted.splice(0), (entry) => entry.source)) {
      const withdrawn = group.map(({ value }) => value);
      await write((change) => retractValues(change, { source, module: channel.module.name }, withdrawn));
    }
    onProgress?.(tally);
  }

  /** False for a repeat of what this run has already taken. */
  function isNews(key: string, time: Micros | undefined): boolean {
    const earlier = seen.get(key);
    if (earlier !== undefined && (time ?? 0) <= earlier) return false;
    seen.set(key, time ?? 0);
    return true;
  }

  function addReport(report: CollectedReport): void {
    const { identity, modifiedAt, version, entry } = report;
    const arrival = arrivalOf(channel, report);
    if (!isNews(digest(identity), modifiedAt)) {
      count(1, {});
      return;
    }
    if (versions.has(identity)) count(1, {});
    versions.set(identity, { identity, modifiedAt, version, entry, arrival });
    characters += arrival.text.length + 100 * (arrival.stated?.indicators?.length ?? 0);
  }

  const publisherOf = (named: string | undefined) =>
    channel.publisher ?? named ?? channel.fallbackPublisher ?? 'Unknown';

  function addValue(indicator: StatedIndicator, marked?: Tlp, named?: string): void {
    const tlp = checkMarking(channel, marked, indicator.comment ?? '');
    const source = publisherOf(named);
    const key = `${source} ${identityOf(indicator)}`;
    if (!isNews(key, indicator.retracted ? Infinity : indicator.seenAt)) {
      count(1, {});
      return;
    }
    if (values.has(key)) count(1, {});
    values.set(key, { indicator, source, tlp: channel.owner === SHARED ? tlp : 'TLP:RED' });
  }

  async function withdraw(item: Identified): Promise<boolean> {
    if (versions.has(item.identity)) await flush();
    return write((change) => withdrawReport(change, channel, item));
  }

  /** What was shared before its publisher restricted it must not stay so. */
  async function unshare(item: Item): Promise<void> {
    if ('report' in item) await withdraw(item.report);
    if ('listed' in item && restricted.push({ value: item.listed, source: publisherOf(item.source) }) >= BATCH_VALUES)
      await flush();
  }

  async function add(item: Item): Promise<void> {
    if ('skipped' in item) throw new Refusal(400, item.skipped);
    if ('report' in item) addReport(item.report);
    else if ('listed' in item) addValue(item.listed, item.tlp, item.source);
    else count(1, { withdrawn: Number(await withdraw({ identity: item.withdrawn })) });
  }

  return {
    tally,
    async take(items: AsyncIterable<Item> | Iterable<Item>): Promise<void> {
      try {
        for await (const item of items) {
          await add(item).catch(async (error) => {
            if (!(error instanceof Refusal)) throw error;
            if (error instanceof Restricted) await unshare(item);
            tally.skipped++;
            onSkip(item.place, error.message);
          });
          if (versions.size >= BATCH_REPORTS || values.size >= BATCH_VALUES || characters >= BATCH_CHARACTERS)
            await flush();
        }
      } finally {
        await flush();
      }
    },
  };
}
