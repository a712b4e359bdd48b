import { type Command, InvalidArgumentError } from 'commander';
import type { Parameter } from '../platform/http/parameters.ts';
import { readSettings } from '../platform/settings.ts';
import type { Store } from '../platform/store/store.ts';
import { systemClock } from '../platform/time.ts';

/** Reads an option as the API reads a query parameter. */
export const readAs =
  <T>({ read, expected }: Pick<Parameter<T>, 'read' | 'expected'>) =>
  (text: string): T => {
    const value = read(text.trim());
    if (value === null || value === undefined) throw new InvalidArgumentError(`It must be ${expected}.`);
    return value;
  };

/** The store is loaded only when a command runs, which keeps `--help` quick. */
export async function surroundings() {
  const [{ SCHEMA }, { createLog }] = await Promise.all([import('../schema/schema.ts'), import('../platform/log.ts')]);
  const settings = readSettings(process.env);
  return { settings, schema: SCHEMA, log: createLog(settings.logLevel) };
}

export async function withStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
  const [{ openStore, storeExists }, { settings, schema, log }] = await Promise.all([
    import('../platform/store/store.ts'),
    surroundings(),
  ]);
  const isNew = !(await storeExists(settings));
  const store = await openStore(settings, schema, systemClock, log);
  // In the wrong folder a command would otherwise seem to work, on a store that no server reads.
  if (isNew)
    console.error(
      `Created an empty store in ${settings.dataDir}. To use another, run this in the server's folder, or set WATCHFLOOR_DATA_DIR.`,
    );
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

export function print(command: Command, result: object, text: string): void {
  console.log(command.optsWithGlobals().json ? JSON.stringify(result) : text);
}

export function printTable(command: Command, rows: object[]): void {
  const lines = [
    Object.keys(rows[0] ?? {}),
    ...rows.map((row) => Object.values(row).map((cell) => String(cell ?? '') || '-')),
  ];
  const widths = lines[0]?.map((_, column) =>
    lines.reduce((width, cells) => Math.max(width, cells[column]?.length ?? 0), 0),
  );
  const table = lines.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths?.[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  print(command, rows, rows.length > 0 ? table.join('\n') : 'None.');
}
