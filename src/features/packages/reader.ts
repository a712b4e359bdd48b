import type { Touch } from '../../analysis/relevance/types.ts';
import { unique } from '../../platform/collections.ts';
import type { View } from '../../platform/store/handles.ts';
import type { Builder } from '../../platform/store/query.ts';
import type { Package } from '../../schema/packages.ts';
import { dependenciesById, organizationsById } from '../organizations/queries.ts';
import { explainTouches } from '../relevance/wording.ts';
import type { Occurrence } from './occurrences.ts';

/** Whom a brief is written for, and what it may call things. */
export interface Reader {
  name: string;
  isOrganization: boolean;
  why(occurrence: Occurrence): string[];
  /** The organization, supplier or asset that is touched. */
  subjectOf(touch: Touch): string | undefined;
}

const twoOrganizations = (db: Builder) => db.selectFrom('organizations').select('id').limit(2);

/** The reader with a key that may read organizations, and with one that may not. */
export async function readersOf(view: View, row: Package, occurrences: Occurrence[]) {
  const ids = unique(
    occurrences.flatMap(({ touches }) =>
      touches.flatMap((touch) => [touch.subject_id, touch.organization_id ?? []].flat()),
    ),
  );
  const watched = [...(await view.all(organizationsById, { ids })), ...(await view.all(dependenciesById, { ids }))];
  const names = new Map(watched.map(({ id, name }) => [id, name]));
  const isOrganization = row.organization_id !== null;
  const coversSeveral = !isOrganization && (await view.all(twoOrganizations, {})).length > 1;
  /** Among several customers, "the supplier" does not say whose it is. */
  function withOrganization(touch: Touch): Touch {
    const name = coversSeveral && names.get(touch.organization_id ?? '');
    return name && !touch.text.includes(name) ? { ...touch, text: `For ${name}: ${touch.text}` } : touch;
  }
  const reader = (mayName: boolean): Reader => ({
    name: (mayName && row.organization_name) || (isOrganization ? 'your organization' : 'you'),
    isOrganization,
    why: ({ touches }) => explainTouches(mayName ? touches.map(withOrganization) : touches, mayName).why,
    subjectOf: ({ subject_id }) => (mayName ? names.get(subject_id) : undefined),
  });
  return { named: reader(true), unnamed: reader(false) };
}
