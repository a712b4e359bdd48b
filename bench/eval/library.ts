import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Library } from '../../src/analysis/knowledge.ts';
import { type FileTally, readPaths } from '../../src/features/library/files.ts';
import { importLibrary } from '../../src/features/library/import.ts';
import { readLibrary } from '../../src/features/library/knowledge.ts';
import { ensureStarter } from '../../src/features/library/starter.ts';
import { createLog } from '../../src/platform/log.ts';
import { readSettings } from '../../src/platform/settings.ts';
import { SHARED } from '../../src/platform/store/schema.ts';
import { openStore, type Store } from '../../src/platform/store/store.ts';
import { systemClock } from '../../src/platform/time.ts';
import { SCHEMA } from '../../src/schema/schema.ts';

// Scores and CVE records hold nothing that analysis reads.
const CATALOGUES = ['library/attack', 'library/misp-galaxy', 'warninglists'];

const loaded = new Map<string, Promise<Record<'starter' | 'full', Library>>>();

/** The library of a new install, and of one that has imported the data folder's catalogues. */
export const librariesOf = (dataFolder: string) =>
  loaded.getOrInsertComputed(dataFolder, () => importAndRead(dataFolder));

/** Lends a new install's store, on SQLite. */
export async function withNewStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'watchfloor-eval-'));
  const store = await openStore(readSettings({ WATCHFLOOR_DATA_DIR: folder }), SCHEMA, systemClock, createLog('warn'));
  try {
    await ensureStarter(store);
    return await work(store);
  } finally {
    await store.close();
    await rm(folder, { recursive: true });
  }
}

export async function importCatalogues(store: Store, dataFolder: string): Promise<void> {
  const tally: FileTally = { files: 0, passed_over: 0, failures: [] };
  const paths = CATALOGUES.map((path) => join(dataFolder, path));
  await importLibrary(store, readPaths(paths, tally));
  if (tally.failures.length > 0) throw new Error(tally.failures.join('\n'));
}

const importAndRead = (dataFolder: string) =>
  withNewStore(async (store) => {
    const starter = await readLibrary(store.view(SHARED));
    await importCatalogues(store, dataFolder);
    return { starter, full: await readLibrary(store.view(SHARED)) };
  });
