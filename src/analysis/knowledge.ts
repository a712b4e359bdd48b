import type { CatalogueWarningList } from '../formats/catalogues/types.ts';
import { buildDictionary, type Dictionary } from './entities/dictionary.ts';
import type { KnownThreat } from './entities/types.ts';
import { buildWarningLists, roleOfMispList, type WarningLists } from './indicators/warning-lists.ts';

/** What analysis needs of the threat library, as plain data that can be sent to a thread. */
export interface Library {
  threats: KnownThreat[];
  warningLists: CatalogueWarningList[];
}

/** The library, indexed for analysis. */
export interface Knowledge {
  dictionary: Dictionary;
  warningLists: WarningLists;
}

export const learn = ({ threats, warningLists }: Library): Knowledge => ({
  dictionary: buildDictionary(threats),
  warningLists: buildWarningLists(
    warningLists.flatMap((list) => {
      const role = roleOfMispList(list.name);
      return role ? { ...list, role } : [];
    }),
  ),
});
