import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildWarningLists, roleOfMispList, type WarningLists } from '../../src/analysis/indicators/warning-lists.ts';
import { readText } from './data.ts';

/** The MISP warning lists of the data folder, as a synced library would hold them. */
export function readWarningLists(dataFolder: string): WarningLists {
  const folder = join(dataFolder, 'warninglists');
  const lists = readdirSync(folder).flatMap((name) => {
    const role = roleOfMispList(name);
    const file = [`${name}/list.json`, `${name}/list.json.gz`].find((path) => existsSync(join(folder, path)));
    if (!role || !file) return [];
    const { type, list }: { type: string; list: string[] } = JSON.parse(readText(folder, file));
    return [{ name, role, type, entries: list }];
  });
  return buildWarningLists(lists);
}
