import { randomUUID } from 'node:crypto';
import type { Change } from '../../platform/store/handles.ts';
import { type Builder, list, type Slots } from '../../platform/store/query.ts';
import type { Dependency, DependencyDetails } from '../../schema/organizations.ts';
import { type Subject, unwatch, watch } from '../relevance/watch.ts';
import { identityOf } from './details.ts';

function subjectOf(dependency: Dependency): Subject {
  const { id, organization_id, kind, name, criticality, aliases, domains, vendor, product, version } = dependency;
  const common = { id, organization_id, name, criticality };
  return kind === 'supplier' ? { ...common, kind, aliases, domains } : { ...common, kind, vendor, product, version };
}

export function newDependency(change: Change, organizationId: string, details: DependencyDetails): Dependency {
  const stamp = change.stamp();
  return {
    ...details,
    id: randomUUID(),
    organization_id: organizationId,
    identity: identityOf(details),
    created_at: stamp,
    updated_at: stamp,
  };
}

export async function saveDependencies(change: Change, dependencies: Dependency[]): Promise<void> {
  await change.put('dependencies', dependencies);
  await watch(change, dependencies.map(subjectOf));
}

const byIdentity = (db: Builder, $: Slots<{ organizationId: string; identities: string[] }>) =>
  db
    .selectFrom('dependencies')
    .selectAll()
    .where('organization_id', '=', $.organizationId)
    .where('identity', 'in', $.identities);

/** Adds those that the organization does not have yet. Gives one answer for each, in order. */
export async function addDependencies(change: Change, organizationId: string, details: DependencyDetails[]) {
  const identities = details.map(identityOf);
  const known = new Map<string, Dependency>();
  for (const row of await change.all(byIdentity, { organizationId, identities })) known.set(row.identity, row);
  const outcomes = details.map((one, at) => {
    const identity = identities[at] ?? '';
    const added = !known.has(identity);
    return { added, dependency: known.getOrInsertComputed(identity, () => newDependency(change, organizationId, one)) };
  });
  await saveDependencies(
    change,
    outcomes.flatMap(({ added, dependency }) => (added ? dependency : [])),
  );
  return outcomes;
}

export async function removeDependencies(change: Change, ids: string[]): Promise<void> {
  await change.run((db) => db.deleteFrom('dependencies').where('id', 'in', list(ids)));
  await unwatch(change, ids);
}
