import { stemsOf } from '../../src/analysis/techniques/stems.ts';
import { splitSentences } from '../../src/analysis/text/sentences.ts';
import { readText } from '../eval/data.ts';

export interface Example {
  stems: string[];
  /** Parent ids. */
  techniques: Set<string>;
}

interface StixObject {
  id: string;
  type: string;
  name?: string;
  description?: string;
  aliases?: string[];
  x_mitre_aliases?: string[];
  revoked?: boolean;
  x_mitre_deprecated?: boolean;
  external_references?: { external_id?: string }[];
  relationship_type?: string;
  target_ref?: string;
}

const NAMED_TYPES = ['intrusion-set', 'malware', 'tool', 'campaign'];
/** Named in the examples, but without an entry of their own. */
const OTHER_NAMES = ['XMRig', 'Metasploit', 'Meterpreter'];
const CITATION_OR_NAME = /\(Citation:[^)]*\)|\[[^\]]*\]\([^)]*\/(?:groups|software|campaigns)\/[^)]*\)|<\/?code>/g;

/** ATT&CK's procedure examples, technique names and definitions, without the names of actors and malware. */
export function readAttackExamples(folder: string): Example[] {
  const all: StixObject[] = JSON.parse(readText(folder, 'library/attack/enterprise-attack.json.gz')).objects;
  const objects = all.filter((object) => !object.revoked && !object.x_mitre_deprecated);
  const techniques = objects.filter(({ type }) => type === 'attack-pattern');
  const parents = new Map(techniques.map((one) => [one.id, one.external_references?.[0]?.external_id?.slice(0, 5)]));
  const names = new Set(
    objects
      .filter(({ type }) => NAMED_TYPES.includes(type))
      .flatMap((object) => object.aliases ?? object.x_mitre_aliases ?? [])
      .concat(OTHER_NAMES)
      .map((name) => stemsOf(name.toLowerCase()).join(' ')),
  );
  // "Page" and "Agent" are names too, but the techniques' own titles show them to be ordinary words.
  for (const { name = '' } of techniques) for (const stem of stemsOf(name.toLowerCase())) names.delete(stem);

  const examples = new Map<string, Example>();
  function add(passage: string, technique: string | undefined): void {
    if (!technique) return;
    const stems = stemsOf(passage.replace(CITATION_OR_NAME, ' ').toLowerCase()).filter(
      (stem, at, all) =>
        !names.has(stem) && !names.has(`${stem} ${all[at + 1]}`) && !names.has(`${all[at - 1]} ${stem}`),
    );
    const example = examples.get(stems.join(' ')) ?? { stems, techniques: new Set() };
    example.techniques.add(technique);
    examples.set(stems.join(' '), example);
  }
  for (const { relationship_type, description = '', target_ref = '' } of objects) {
    if (relationship_type === 'uses') add(description, parents.get(target_ref));
  }
  for (const { id, name = '', description = '' } of techniques) {
    add(name, parents.get(id));
    for (const { text } of [...splitSentences(description)].slice(0, 2)) add(text, parents.get(id));
  }
  return [...examples.values()];
}
