import { mayBeShared, restrictingBanner } from '../../formats/tlp.ts';
import { inTurn } from '../../platform/store/batches.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import type { OwnedAccount } from '../accounts/accounts.ts';
import { type Arrival, storeReports } from '../reports/intake.ts';
import type { Item } from './report-lines.ts';

const BATCH_REPORTS = 100;
const BATCH_CHARACTERS = 1_000_000;

export interface Tally {
  imported: number;
  /** Not stored, for whatever reason. */
  skipped: number;
  /** Those of the skipped that were stored before. */
  duplicates: number;
}

export interface ImportOptions {
  /** The reports are shared when there is none. */
  account: OwnedAccount | undefined;
  iconUrl: string | undefined;
  onSkip(place: string, reason: string): void;
}

function arrivalOf(item: Item, { account, iconUrl }: ImportOptions): Arrival | { skipped: string } {
  if ('skipped' in item) return item;
  const { submission, identity } = item;
  const banner = account ? undefined : restrictingBanner(`${submission.title}\n${submission.text}`);
  if (banner && !mayBeShared(banner))
    return { skipped: `it is marked ${banner}, so it cannot be shared. Import it with --account.` };
  const source = submission.source ?? account?.name ?? URL.parse(submission.url ?? '')?.hostname ?? 'Unknown';
  return { ...submission, source, module: 'upload', iconUrl, identity, tlp: banner };
}

/** Stores items in short batches, and counts them in the tally as it goes. */
export async function importItems(
  store: Store,
  items: AsyncIterable<Item>,
  options: ImportOptions,
  tally: Tally,
): Promise<void> {
  let batch: Arrival[] = [];
  let characters = 0;

  async function flush(): Promise<void> {
    const arrivals = batch;
    batch = [];
    characters = 0;
    if (arrivals.length === 0) return;
    const stored = await inTurn(store, options.account?.owner ?? SHARED, (change) => storeReports(change, arrivals));
    tally.imported += stored.length;
    tally.duplicates += arrivals.length - stored.length;
    tally.skipped += arrivals.length - stored.length;
  }

  try {
    for await (const item of items) {
      const arrival = arrivalOf(item, options);
      if ('skipped' in arrival) {
        tally.skipped++;
        options.onSkip(item.place, arrival.skipped);
        continue;
      }
      batch.push(arrival);
      characters += arrival.text.length;
      if (batch.length >= BATCH_REPORTS || characters >= BATCH_CHARACTERS) await flush();
    }
  } finally {
    // What was read before a file turned out to be broken is kept.
    await flush();
  }
}
