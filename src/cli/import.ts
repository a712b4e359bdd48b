import { createReadStream } from 'node:fs';
import { access } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Command } from 'commander';
import { requireAccount } from '../features/accounts/accounts.ts';
import { invalid, messageOf, StoreUnavailable } from '../platform/errors.ts';
import { counted, oneLine, readHttpUrl } from '../platform/text.ts';
import { print, readAs, withStore } from './support.ts';

const SKIPS_SHOWN = 100;

function bytesOf(file: string): AsyncIterable<Uint8Array> {
  // An error of the pipeline also reaches whoever reads its last stream.
  return file.toLowerCase().endsWith('.gz')
    ? pipeline(createReadStream(file), createGunzip(), () => {})
    : createReadStream(file);
}

async function importFiles(
  files: string[],
  options: { account?: string; icon?: string },
  command: Command,
): Promise<void> {
  for (const file of files) await access(file).catch(() => Promise.reject(invalid(`${file}: there is no such file.`)));
  const { importItems } = await import('../features/sources/import.ts');
  const { readReportLines } = await import('../features/sources/report-lines.ts');
  const tally = { imported: 0, skipped: 0, duplicates: 0 };
  const skips: string[] = [];

  await withStore(async (store) => {
    // An empty value must not pass for none, which would share the reports.
    const account = options.account === undefined ? undefined : await requireAccount(store.unbound, options.account);
    for (const file of files) {
      const onSkip = (place: string, reason: string) => {
        if (skips.length < SKIPS_SHOWN) skips.push(oneLine(`${file}, ${place}: ${reason}`));
      };
      await importItems(store, readReportLines(bytesOf(file)), { account, iconUrl: options.icon, onSkip }, tally).catch(
        (error) => {
          if (error instanceof StoreUnavailable) throw error;
          throw invalid(`${file}: ${messageOf(error)} (${counted(tally.imported, 'report')} stored so far)`);
        },
      );
    }
  });

  const refused = tally.skipped - tally.duplicates;
  if (tally.imported + tally.duplicates === 0)
    throw invalid(`Nothing was imported. ${skips[0] ?? 'The input is empty.'}`);
  for (const skip of skips) console.error(`Skipped ${skip}`);
  if (refused > skips.length) console.error(`Skipped ${refused - skips.length} more.`);
  print(
    command,
    tally,
    `Imported ${counted(tally.imported, 'report')}; skipped ${tally.skipped}, of which ${tally.duplicates} already stored.`,
  );
}

export function addImportCommand(program: Command): void {
  program
    .command('import <file...>')
    .description('Store reports from JSON Lines of {title, text, source, url, published_at}, gzipped or not')
    .option('--account <id>', 'make them private to this account (default: shared with every account)')
    .option(
      '--icon <url>',
      "the source's own icon",
      readAs({ read: (text) => readHttpUrl(text)?.href, expected: 'an http:// or https:// address' }),
    )
    .action(importFiles);
}
