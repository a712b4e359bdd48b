import { groupBy, unique } from '../../platform/collections.ts';
import {
  aliasesOf,
  attackId,
  catalogueRecord,
  descriptionOf,
  type Fields,
  lineOf,
  linesOf,
  NotACatalogue,
  nameOf,
  objectsOf,
} from './fields.ts';
import type { CatalogueRecord, EntityType, Facts } from './types.ts';

const TYPES = new Map<unknown, EntityType>([
  ['intrusion-set', 'threat-actor'],
  ['malware', 'malware'],
  ['tool', 'malware'],
  ['attack-pattern', 'technique'],
]);

const ENCRYPTS_FOR_IMPACT = 'T1486';

const isWithdrawn = (object: Fields) => object.revoked === true || object.x_mitre_deprecated === true;

function idOf(object: Fields): string | undefined {
  const [own] = objectsOf(object.external_references);
  const id = lineOf(own?.external_id);
  return /^mitre-(\w+-)?attack$/.test(lineOf(own?.source_name)) && /^[GST]\d{4}(\.\d{3})?$/.test(id) ? id : undefined;
}

const plain = (markdown: string) =>
  markdown
    .replace(/ ?\(Citation:(?:[^()]|\([^()]*\))*\)/g, '')
    .replace(/\[([^[\]]*)\]\((?:[^()]|\([^()]*\))*\)/g, '$1')
    .replace(/<\/?code>|`/g, '')
    .trim();

function factsOf(object: Fields, description: string, uses: string[]): Facts {
  if (object.type === 'tool') return { malware_types: ['tool'] };
  if (object.type === 'attack-pattern') {
    return { tactics: objectsOf(object.kill_chain_phases).flatMap(({ phase_name }) => nameOf(phase_name) || []) };
  }
  // ATT&CK gives malware no types, and wipers and loaders encrypt too, so the opening sentence has to agree.
  const isRansomware = uses.includes(ENCRYPTS_FOR_IMPACT) && /ransomware/i.test(description.split('. ')[0] ?? '');
  return object.type === 'malware' && isRansomware ? { malware_types: ['ransomware'] } : {};
}

/** The groups, software and techniques of an ATT&CK bundle, in STIX 2.0 or 2.1. */
export function readAttack(bundle: Fields): CatalogueRecord[] {
  const objects = objectsOf(bundle.objects);
  const entries = objects.flatMap((object) => {
    const [type, id, name] = [TYPES.get(object.type), idOf(object), nameOf(object.name)];
    return type && id && name ? { object, type, id, name } : [];
  });
  // Other publishers' bundles cite ATT&CK ids too, and must not overwrite what MITRE says.
  if (!entries.some(({ object }) => object.x_mitre_version || object.x_mitre_domains)) {
    throw new NotACatalogue('it is a STIX bundle, but not one of ATT&CK.');
  }
  const current = new Map(
    entries.filter(({ object }) => !isWithdrawn(object)).map(({ object, id }) => [object.id, id]),
  );
  const currentIds = new Set(current.values());
  const usesBySource = groupBy(
    objects.filter((object) => object.relationship_type === 'uses' && !isWithdrawn(object)),
    ({ source_ref }) => source_ref,
  );

  return entries
    .filter(({ object, id }) => !isWithdrawn(object) || !currentIds.has(id))
    .map(({ object, type, id, name }) => {
      const description = plain(descriptionOf(object.description));
      const links = usesBySource.get(object.id) ?? [];
      const uses = unique(links.flatMap(({ target_ref }) => current.get(target_ref) ?? [])).sort();
      return catalogueRecord({
        catalogue: 'mitre-attack',
        id,
        type,
        name,
        aliases: aliasesOf(name, linesOf(object.aliases ?? object.x_mitre_aliases)),
        description,
        externalIds: [attackId(id)],
        facts: factsOf(object, description, uses),
        uses,
        ...(isWithdrawn(object) && { withdrawn: true }),
      });
    });
}
