import { importLibrary } from '../../src/features/library/import.ts';
import type { CatalogueRecord, EntityType } from '../../src/formats/catalogues/types.ts';
import type { Client } from './client.ts';
import type { TestService } from './service.ts';

export const ACTORS = '/threat-library/threat-actors/';
export const MALWARE = '/threat-library/malware/';
export const FLAWS = '/threat-library/vulnerabilities/';
export const CLUSTERS = '/threat-library/clusters/';

export const record = (type: EntityType, name: string, more: Partial<CatalogueRecord> = {}): CatalogueRecord => ({
  catalogue: type === 'vulnerability' ? 'cve' : 'mitre-attack',
  id: name,
  type,
  name,
  aliases: [],
  description: '',
  externalIds: [],
  facts: {},
  uses: [],
  ...more,
});

export const catalogue = ({ store }: TestService, ...records: CatalogueRecord[]) => importLibrary(store, [{ records }]);

/** The row of the entry with this name, if the client can see one. */
export const entryNamed = async (client: Client, list: string, name: string) =>
  (await client.all(`${list}?${new URLSearchParams({ name })}`))[0];

/** The fields of a report that hint at these actors. */
export const by = (...names: string[]) => ({ threat_actors: names.map((name) => ({ name })) });
