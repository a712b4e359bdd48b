import { hash } from 'node:crypto';
import { knownTechniques, techniqueTactics } from '../../analysis/identifiers/attack-ids.ts';
import { STARTER_RECORDS } from '../../formats/catalogues/starter.ts';
import type { CatalogueRecord } from '../../formats/catalogues/types.ts';
import { SHARED } from '../../platform/store/schema.ts';
import type { Store } from '../../platform/store/store.ts';
import { importLibrary } from './import.ts';
import { readMark } from './knowledge.ts';

const STARTER_EDITION = 'starter-edition';

const techniqueRecord = ({ id, name }: { id: string; name: string }): CatalogueRecord => ({
  catalogue: 'starter',
  id,
  type: 'technique',
  name,
  aliases: [],
  description: '',
  externalIds: [],
  facts: { tactics: techniqueTactics(id) },
  uses: [],
});

/** Puts the catalogue that comes with this version into the store, unless it is there already. */
export async function ensureStarter(store: Store): Promise<void> {
  const records = [...STARTER_RECORDS, ...knownTechniques().map(techniqueRecord)];
  const edition = hash('sha256', JSON.stringify(records));
  if ((await readMark(store.view(SHARED), STARTER_EDITION)) === edition) return;
  await importLibrary(store, [{ records }]);
  await store.change(SHARED, (change) => change.put('marks', [{ name: STARTER_EDITION, value: edition }]));
}
