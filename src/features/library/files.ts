import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { roleOfMispList } from '../../analysis/indicators/warning-lists.ts';
import { NotACatalogue } from '../../formats/catalogues/fields.ts';
import { readCatalogue } from '../../formats/catalogues/read.ts';
import type { CataloguePart } from '../../formats/catalogues/types.ts';
import { messageOf } from '../../platform/errors.ts';
import { oneLine, quoted } from '../../platform/text.ts';

export interface FileTally {
  files: number;
  passed_over: number;
  failures: string[];
}

export const emptyTally = (): FileTally => ({ files: 0, passed_over: 0, failures: [] });

/** Hidden folders, such as the history of a clone, are left out. */
async function* filesUnder(folder: string): AsyncGenerator<string> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name.startsWith('.')) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* filesUnder(path);
    else if ((await stat(path).catch(() => undefined))?.isFile()) yield path;
  }
}

async function* partsOf(file: string): AsyncGenerator<CataloguePart> {
  const bytes = createReadStream(file);
  let unused: string | undefined;
  let isUsed = false;
  try {
    for await (const part of readCatalogue(bytes, resolve(file))) {
      if ('warningList' in part && !roleOfMispList(part.warningList.name)) unused = part.warningList.name;
      else isUsed = true;
      yield part;
    }
  } finally {
    bytes.destroy();
  }
  if (unused !== undefined && !isUsed) {
    throw new NotACatalogue(`no warning list named ${quoted(unused)} is used. Keep MISP's name, as in NAME/list.json.`);
  }
}

/** The catalogues in these files and folders. A file that fails is noted in the tally and stops no other. */
export async function* readPaths(paths: string[], tally: FileTally): AsyncGenerator<CataloguePart> {
  function fail(path: string, error: unknown): void {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    tally.failures.push(oneLine(`${path}: ${isMissing ? 'there is no such file.' : messageOf(error)}`));
  }

  for (const path of paths) {
    try {
      const isFolder = (await stat(path)).isDirectory();
      const before = tally.files + tally.failures.length;
      for await (const file of isFolder ? filesUnder(path) : [path]) {
        try {
          yield* partsOf(file);
          tally.files++;
        } catch (error) {
          if (isFolder && error instanceof NotACatalogue) tally.passed_over++;
          else fail(file, error);
        }
      }
      if (tally.files + tally.failures.length === before) fail(path, 'the folder holds no catalogue.');
    } catch (error) {
      fail(path, error);
    }
  }
}
