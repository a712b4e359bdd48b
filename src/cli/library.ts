import type { Command } from 'commander';
import type { FileTally } from '../features/library/files.ts';
import type { LibraryCounts } from '../features/library/import.ts';
import { invalid } from '../platform/errors.ts';
import { readSettings } from '../platform/settings.ts';
import { SHARED } from '../platform/store/schema.ts';
import type { Store } from '../platform/store/store.ts';
import { counted } from '../platform/text.ts';
import { systemClock } from '../platform/time.ts';
import { print, withStore } from './support.ts';

const PROGRESS_MS = 2000;

const described = (counts: LibraryCounts) =>
  [
    counted(counts.actors, 'actor record'),
    counted(counts.malware, 'malware record'),
    counted(counts.techniques, 'technique'),
    counted(counts.vulnerabilities, 'CVE record'),
    counted(counts.epss_scores, 'EPSS score'),
    counted(counts.warning_lists, 'warning list'),
  ].join(', ');

type Fill = (store: Store, tally: FileTally, onProgress: (counts: LibraryCounts) => void) => Promise<LibraryCounts>;

/** What did arrive is reported even if something else failed. */
async function fillLibrary(command: Command, fill: Fill, beside?: object): Promise<void> {
  const { ensureStarter } = await import('../features/library/starter.ts');
  const { emptyTally } = await import('../features/library/files.ts');
  const tally = emptyTally();
  let shown = performance.now();
  const counts = await withStore(async (store) => {
    await ensureStarter(store);
    return fill(store, tally, (soFar) => {
      if (performance.now() - shown < PROGRESS_MS) return;
      shown = performance.now();
      console.error(`So far: ${described(soFar)}`);
    });
  });

  const { failures, ...files } = tally;
  if (tally.files > 0 || counts.changed > 0) {
    const passed = tally.passed_over > 0 ? ` Passed over ${counted(tally.passed_over, 'other file')}.` : '';
    print(
      command,
      { ...beside, ...counts, ...files, failed: failures.length },
      `Read ${counted(tally.files, 'file')}: ${described(counts)}. New or changed: ${counts.changed.toLocaleString('en-US')}.${passed}`,
    );
  }
  for (const failure of failures.slice(0, -1)) console.error(`error: ${failure}`);
  for (const last of failures.slice(-1)) throw invalid(last);
}

/** `beside` joins the JSON result. */
export async function sync(
  options: { epss?: boolean; stop?: boolean; beside?: object },
  command: Command,
): Promise<void> {
  const { readSchedule, saveSchedule, scheduled } = await import('../features/library/refresh.ts');
  if (options.stop) {
    await withStore((store) => store.change(SHARED, (change) => saveSchedule(change, null)));
    return print(command, { refreshing: false }, 'The library is no longer refreshed.');
  }
  const { syncLibrary } = await import('../features/library/sync.ts');
  const { createOutbound } = await import('../platform/outbound/client.ts');
  const settings = readSettings(process.env);
  const outbound = createOutbound(settings.outbound);
  await fillLibrary(
    command,
    async (store, tally, onProgress) => {
      const earlier = await readSchedule(store.view(SHARED));
      const choices = { epss: options.epss ?? earlier?.epss ?? false, mirror: settings.libraryMirror?.href };
      const parts = { store, outbound, clock: systemClock };
      const counts = await syncLibrary(parts, { ...choices, conditional: false, tally, onProgress });
      // With no way out, every download fails for the same reason.
      if (tally.files === 0) throw invalid(`No catalogue could be downloaded. ${tally.failures[0]}`);
      const next = scheduled(choices, tally.failures.length > 0 ? 1 : 0, systemClock());
      await store.change(SHARED, (change) => saveSchedule(change, next));
      return counts;
    },
    options.beside,
  ).finally(outbound.close);
}

export function addLibraryCommands(library: Command): void {
  library
    .command('sync')
    .description('Download the public catalogues, and from then on refresh them daily')
    .option('--epss', "also take FIRST's EPSS scores, having checked that their terms suit you")
    .option('--no-epss', 'no longer take them')
    .option('--stop', 'download nothing, and end the daily refresh')
    .action(sync);
  library
    .command('import <path...>')
    .description('Read ATT&CK, MISP galaxies and warning lists, KEV, CVE, NVD and EPSS from files or folders')
    .action(async (paths: string[], _, command: Command) => {
      const { readPaths } = await import('../features/library/files.ts');
      const { importLibrary } = await import('../features/library/import.ts');
      await fillLibrary(command, (store, tally, onProgress) =>
        importLibrary(store, readPaths(paths, tally), { onProgress }),
      );
    });
}
