import { sectorName } from '../../analysis/profile/sectors.ts';
import type { EventType } from '../../analysis/profile/types.ts';
import * as stix from '../../formats/stix/objects.ts';
import { groupBy } from '../../platform/collections.ts';
import { derivedId } from '../../platform/ids.ts';
import { stixUuid } from '../library/stix.ts';
import { type Source, victimKey, victimsOf } from './subjects.ts';
import { toneOf } from './witnesses.ts';

/** A report that names more malware or flaws than this surveys them, and does not say who used which. */
const FEW = 5;
const UNEXPLOITED: EventType[] = ['patch-release', 'vulnerability-disclosure'];
const STANDARD_MARKINGS_CREATED = Date.UTC(2017, 0, 20) * 1000;

/**
 * The one version of an object whose id follows from all that it says. So it is the same object whichever report
 * gives it, and never changes. What a private report gives has an id of the account's own.
 */
export function onlyVersion({ owner, tlp }: Pick<Source, 'owner' | 'tlp'>, accountId: string, ...content: string[]) {
  const uuid = stixUuid({ owner, id: derivedId(tlp, ...content) }, accountId);
  return { uuid, created: STANDARD_MARKINGS_CREATED, modified: STANDARD_MARKINGS_CREATED, tlp };
}

/** Gives a report's victims and sectors. Each is marked as the first report to be asked about it is. */
export function targetsAmong(sources: Source[], accountId: string) {
  const spellings = new Map(victimsOf(sources).map(({ name }) => [victimKey(name), name]));
  const known = new Map<string, stix.StixObject>();
  return (source: Source) => {
    const target = (kind: string, value: string, make: (version: stix.Version) => stix.StixObject) =>
      known.getOrInsertComputed(`${kind} ${value}`, () => make(onlyVersion(source, accountId, kind, value)));
    return [
      ...source.findings.victims
        .map(({ name }) => spellings.get(victimKey(name)) ?? name)
        .map((name) => target('victim', name, (version) => stix.organization(version, name))),
      ...source.sectors.map((value) =>
        target('sector', value, (version) => stix.sector(version, sectorName(value), value)),
      ),
    ];
  };
}

/**
 * The relationships that one report supports. Each starts or ends at its only actor or its only malware, since with
 * two there is no telling whose a technique, a victim or an indicator is.
 */
export function linksOf(source: Source, accountId: string, named: stix.StixObject[]) {
  const tone = toneOf(source);
  const byType = groupBy(tone === 'mention' || tone === 'denial' ? [] : named, ({ type }) => type);
  const upTo = (most: number, type: string) => {
    const objects = byType.get(type) ?? [];
    return objects.length <= most ? objects : [];
  };
  const [actor] = upTo(1, 'intrusion-set');
  const [malware] = upTo(1, 'malware');
  const attacker = actor ?? (byType.has('intrusion-set') ? undefined : malware);
  const flaws = UNEXPLOITED.includes(source.findings.event_type) ? [] : upTo(FEW, 'vulnerability');

  const link = (from: stix.StixObject | undefined, type: string, to: stix.StixObject | undefined) =>
    from && to ? stix.relationship(onlyVersion(source, accountId, from.id, type, to.id), from, type, to) : [];
  return {
    amongEntities: [
      ...upTo(FEW, 'malware').flatMap((used) => link(actor, 'uses', used)),
      ...upTo(Infinity, 'attack-pattern').flatMap((technique) => link(attacker, 'uses', technique)),
      // In STIX only malware exploits a flaw; an actor targets it.
      ...flaws.flatMap((flaw) => link(attacker, actor ? 'targets' : 'exploits', flaw)),
    ],
    toTarget: (target: stix.StixObject) => link(attacker, 'targets', target),
    fromIndicator: (indicator: stix.StixObject) => link(indicator, 'indicates', malware ?? actor),
  };
}
