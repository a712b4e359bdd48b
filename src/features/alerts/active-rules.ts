import { cuesOf, type Filed, hasWords, type Query } from '../../analysis/search/query.ts';
import type { Reader } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { type Owner, SHARED } from '../../platform/store/schema.ts';

export interface ActiveRule {
  owner: Owner;
  id: string;
  query: Query;
  has_webhook: unknown;
}

/** Every write of a rule takes a stamp, and a deletion lowers the count. */
const editions = (db: Builder) =>
  db
    .selectFrom('alert_rules')
    .select(({ fn }) => ['owner', fn.countAll<number>().as('count'), fn.max('updated_at').as('stamp')])
    .groupBy('owner')
    .orderBy('owner');

const rulesOf = (db: Builder, $: Slots<{ owner: Owner }>) =>
  db
    .selectFrom('alert_rules')
    .select(['owner', 'id', 'query'])
    .select((eb) => eb('webhook', 'is not', null).as('has_webhook'))
    .where('owner', '=', $.owner)
    .where('enabled', '=', true)
    .where('query', 'is not', null)
    .orderBy('created_at')
    .$narrowType<{ query: Query }>();

/** Rules filed under their cues, so that an occurrence meets only the few that could hold for it. */
function fileRules(rules: ActiveRule[]) {
  const [byTerm, byWord] = [new Map<string, number[]>(), new Map<string, number[]>()];
  const uncued: number[] = [];
  for (const [at, { query }] of rules.entries()) {
    const cues = cuesOf(query);
    if (!cues) uncued.push(at);
    for (const term of cues?.terms ?? []) byTerm.getOrInsert(term, []).push(at);
    for (const word of cues?.words ?? []) byWord.getOrInsert(word, []).push(at);
  }
  const places = new Map(rules.map(({ id }, at) => [id, at]));

  return {
    isEmpty: rules.length === 0,
    readWords: rules.some(({ query }) => hasWords(query)),
    /** Those that may hold, and those of these ids, oldest first. */
    toEvaluate({ terms, reports }: Filed, ids: Iterable<string>): ActiveRule[] {
      const wanted = new Set([...uncued, ...Array.from(ids).flatMap((id) => places.get(id) ?? [])]);
      function addCued(filed: Map<string, number[]>, present: ReadonlySet<string>): void {
        for (const key of filed.size < present.size ? filed.keys() : present)
          if (filed.has(key) && present.has(key)) for (const at of filed.get(key) ?? []) wanted.add(at);
      }
      addCued(byTerm, terms);
      if (byWord.size > 0) for (const report of reports) addCued(byWord, report.words());
      return [...wanted].sort((a, b) => a - b).map((at) => rules[at] as ActiveRule);
    },
  };
}

const known = new Map<Owner, { edition: string; rules: ActiveRule[] }>();
const filedFor = new Map<Owner, { edition: string; rules: ReturnType<typeof fileRules> }>();

/** The rules that a viewer's change has to evaluate. Every batch of reports needs them, so each account's are read only once. */
export async function readActiveRules(reader: Reader, viewer: Owner) {
  const current = (await reader.all(editions, {})).map(({ owner, count, stamp }) => ({
    owner,
    edition: `${owner} ${count} ${stamp}`,
  }));
  const whole = current.map(({ edition }) => edition).join();
  const filed = filedFor.get(viewer);
  if (filed?.edition === whole) return filed.rules;

  for (const { owner, edition } of current)
    if (known.get(owner)?.edition !== edition)
      known.set(owner, { edition, rules: await reader.all(rulesOf, { owner }) });
  // An erased account's rules must not stay in memory.
  if (viewer === SHARED) {
    const owners = new Set(current.map(({ owner }) => owner));
    for (const held of [known, filedFor]) for (const owner of held.keys()) if (!owners.has(owner)) held.delete(owner);
  }
  const rules = fileRules(current.flatMap(({ owner }) => known.get(owner)?.rules ?? []));
  filedFor.set(viewer, { edition: whole, rules });
  return rules;
}
