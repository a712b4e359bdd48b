import { unique } from '../../platform/collections.ts';
import { quoted } from '../../platform/text.ts';
import galaxies from './data/galaxies.json' with { type: 'json' };
import {
  aliasesOf,
  attackId,
  catalogueRecord,
  descriptionOf,
  type Fields,
  fieldsOf,
  lineOf,
  linesOf,
  NotACatalogue,
  nameOf,
  objectsOf,
} from './fields.ts';
import type { CatalogueRecord, Facts } from './types.ts';

const MALWARE_CLUSTERS = new Map<string, string[]>(Object.entries(galaxies.malware));
const MALWARE_TYPES = new Map(Object.entries(galaxies.malwareTypes));
export const GALAXY_CLUSTERS = [...galaxies.actors, ...MALWARE_CLUSTERS.keys()];

const PLACEHOLDER = new RegExp(`^(${galaxies.placeholders.join('|')})`, 'i');
const ATTACK_ID = /^[GS]\d{4}$/;
// Remarks, patterns, file extensions and antivirus signatures stand among the synonyms.
const NOT_A_NAME = /^[^\p{L}\p{N}]|[:/{}]/u;

/** "LockBit (ELF)" is LockBit. Malware for phones mostly just shares a name with its namesake, so it keeps its remark. */
const withoutRemarks = (name: string) =>
  name.replace(/ \(([^()]*)\)/g, (remark, inner) => (galaxies.distinctPlatforms.includes(inner) ? remark : ''));

function factsOf(cluster: string, meta: Fields): Facts {
  const implied = MALWARE_CLUSTERS.get(cluster);
  if (!implied) {
    const country = lineOf(meta.country).toUpperCase();
    return /^[A-Z]{2}$/.test(country) ? { origin_country: country } : {};
  }
  const stated = linesOf(meta.type).flatMap((type) => MALWARE_TYPES.get(type.toLowerCase()) ?? []);
  const types = unique([...implied, ...stated]);
  return types.length > 0 ? { malware_types: types } : {};
}

/** The actors or malware of a MISP galaxy cluster. */
export function readGalaxy(file: Fields): CatalogueRecord[] {
  const cluster = lineOf(file.type);
  if (!GALAXY_CLUSTERS.includes(cluster)) {
    throw new NotACatalogue(
      `the library takes no galaxy of type ${quoted(cluster)}, only ${GALAXY_CLUSTERS.join(', ')}.`,
    );
  }
  const catalogue = `misp-galaxy/${cluster}`;
  const type = MALWARE_CLUSTERS.has(cluster) ? 'malware' : 'threat-actor';

  return objectsOf(file.values).flatMap((value) => {
    const meta = fieldsOf(value.meta);
    const [name, ...otherNames] = withoutRemarks(nameOf(value.value)).split(/(?<=Ransomware) or /);
    if (!name || PLACEHOLDER.test(name)) return [];
    const id = nameOf(value.uuid) || name;
    const synonyms = [...otherNames, ...linesOf(meta.synonyms)].flatMap((synonym) =>
      withoutRemarks(synonym).split(',').map(lineOf),
    );
    const isAlias = (synonym: string) => ![ATTACK_ID, PLACEHOLDER, NOT_A_NAME].some((junk) => junk.test(synonym));
    return catalogueRecord({
      catalogue,
      id,
      type,
      name,
      aliases: aliasesOf(name, synonyms.filter(isAlias)),
      externalIds: [
        { source: 'misp-galaxy', id },
        ...unique(synonyms.filter((one) => ATTACK_ID.test(one))).map(attackId),
      ],
      ...(!galaxies.namesOnly.includes(cluster) && {
        description: descriptionOf(value.description),
        facts: factsOf(cluster, meta),
      }),
      ...(value.revoked === true && { withdrawn: true }),
    });
  });
}
