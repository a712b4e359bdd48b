import { identityOf } from '../../../../analysis/indicators/types.ts';
import { type Fields, fieldsOf, lineOf, linesOf, objectsOf } from '../../../../formats/catalogues/fields.ts';
import type { Tlp } from '../../../../formats/tlp.ts';
import { groupBy, unique, uniqueBy } from '../../../../platform/collections.ts';
import { invalid } from '../../../../platform/errors.ts';
import { readJson, strictest, timeOf, tlpOfLabel } from '../structured.ts';
import type { CollectedReport, Item, Payload } from '../types.ts';
import { contentsOf, entitiesOf, indicatorsOf, markingsOf, STANDARD_MARKINGS, tlpOfDefinition } from './objects.ts';

const MAX_REFERENCES = 2_000_000;
const SUBJECTS = ['campaign', 'intrusion-set', 'threat-actor', 'malware', 'tool', 'vulnerability'];

const isRevoked = (object: Fields) => object.revoked === true;
const isIndicator = (object: Fields) => object.type === 'indicator';
const modifiedOf = (object: Fields) => timeOf(object.modified) ?? timeOf(object.created) ?? 0;
const latest = (objects: Fields[]) =>
  objects.reduce((time, object) => Math.max(time, modifiedOf(object)), 0) || undefined;
const oldestFirst = (objects: Fields[]) =>
  objects
    .map((object) => ({ object, at: timeOf(object.created) ?? 0 }))
    .sort((a, b) => a.at - b.at)
    .map(({ object }) => object);
const textOf = ({ description }: Fields) => (typeof description === 'string' ? description : '');

/** The newest version of each object, and what follows from the references between them. */
function graphOf(file: Fields, objects: Fields[]) {
  const byId = new Map<unknown, Fields>();
  for (const [id, versions] of groupBy(objects, (object) => object.id ?? object)) {
    byId.set(
      id,
      versions.reduce((a, b) => (isRevoked(a) || (!isRevoked(b) && modifiedOf(a) > modifiedOf(b)) ? a : b)),
    );
  }
  const markings = new Map(STANDARD_MARKINGS);
  const ownTlp = (object: Fields) =>
    strictest([
      ...markingsOf(object).map((id) => markings.getOrInsertComputed(id, () => tlpOfDefinition(byId.get(id)))),
      ...linesOf(object.labels).map(tlpOfLabel),
    ]);
  const fileTlp = ownTlp(file);
  let references = 0;

  return {
    objects: [...byId.values()],
    authorOf: (object: Fields) => byId.get(object.created_by_ref ?? ''),
    tlpOf: (members: Fields[]): Tlp => strictest([fileTlp, ...members.map(ownTlp)]),
    membersOf(report: Fields): Fields[] {
      const members = new Set([report]);
      for (const member of members) {
        const ids = member !== report && isRevoked(member) ? [] : contentsOf(member);
        references += ids.length;
        if (references > MAX_REFERENCES) throw invalid('Its reports hold more than the limit of 2,000,000 references.');
        for (const id of ids) members.add(byId.get(id) ?? report);
      }
      return [...members];
    },
  };
}
type Graph = ReturnType<typeof graphOf>;

const everySubjectOf = (members: Fields[]) =>
  SUBJECTS.flatMap((type) => oldestFirst(members.filter((one) => one.type === type)));

const subjectsOf = (members: Fields[]) => everySubjectOf(members).filter((subject) => !isRevoked(subject));

function factsOf(graph: Graph, head: Fields, members: Fields[]) {
  const author = graph.authorOf(head);
  return {
    source: lineOf(author?.name) || undefined,
    tlp: graph.tlpOf(author ? [author, ...members] : members),
    stated: {
      entities: uniqueBy(members.flatMap(entitiesOf), ({ type, name }) => `${type} ${name}`),
      // With no indicator objects, the publisher's indicators can only be in its prose.
      ...(members.some(isIndicator) && { indicators: members.flatMap(indicatorsOf) }),
    },
  };
}

const describe = (subjects: Fields[]) =>
  subjects.map((subject) => [lineOf(subject.name), textOf(subject)].filter(Boolean).join(': ')).join('\n\n');

function reportOf(graph: Graph, report: Fields, members: Fields[]): CollectedReport {
  return {
    identity: `stix ${report.id}`,
    title: lineOf(report.name),
    text: textOf(report) || describe(subjectsOf(members)),
    url: objectsOf(report.external_references)
      .map(({ url }) => lineOf(url))
      .find(Boolean),
    publishedAt: timeOf(report.published) ?? timeOf(report.created),
    modifiedAt: latest([report]),
    ...factsOf(graph, report, members),
  };
}

function bundleReport(graph: Graph): CollectedReport | undefined {
  const subjects = subjectsOf(graph.objects);
  const indicators = oldestFirst(graph.objects.filter(isIndicator));
  const head = subjects[0] ?? indicators.find((indicator) => !isRevoked(indicator));
  if (!head) return undefined;
  return {
    // A bundle's own id changes with every export, while its oldest objects stay, also when revoked.
    identity: `stix-bundle ${everySubjectOf(graph.objects)[0]?.id ?? ''} ${indicators[0]?.id ?? ''}`,
    title:
      unique(linesOf(subjects.map(({ name }) => name)))
        .slice(0, 3)
        .join(', ') ||
      lineOf(head.name) ||
      'STIX indicators',
    text: describe(subjects) || textOf(head),
    publishedAt: timeOf(head.created),
    modifiedAt: latest(graph.objects),
    ...factsOf(graph, head, graph.objects),
  };
}

const placeOf = (object: Fields) => lineOf(object.id).slice(0, 100) || 'an object with no id';

function* listedOf(graph: Graph, loose: Fields[]): Generator<Item> {
  const standing = graph.objects.filter((object) => !isRevoked(object));
  // A publisher often revokes an indicator only to issue its value anew.
  const reissued = new Set(loose.some(isRevoked) ? standing.flatMap(indicatorsOf).map(identityOf) : []);
  for (const indicator of loose) {
    const place = placeOf(indicator);
    const values = indicatorsOf(indicator);
    if (values.length === 0) yield { place, skipped: 'its pattern names no value, and cannot be kept whole.' };
    const revision = { id: place, modified: modifiedOf(indicator) };
    for (const listed of values) {
      if (!listed.retracted) yield { place, listed: { ...listed, revision }, tlp: graph.tlpOf([indicator]) };
      else if (reissued.has(identityOf(listed)))
        yield { place, skipped: 'it is revoked, but another indicator has its value.' };
      else yield { place, listed };
    }
  }
}

function objectsIn(json: unknown): Fields[] {
  const file = fieldsOf(json);
  const isList = Array.isArray(json);
  const objects = objectsOf(isList || (file.type && file.type !== 'bundle') ? json : file.objects);
  const isEmpty =
    json === file && (file.type === 'bundle' || Object.keys(file).every((key) => /^(more|next|objects)$/.test(key)));
  if (objects.length === 0 ? isEmpty : objects.some(({ type, id }) => lineOf(id).startsWith(`${type}--`)))
    return objects;
  throw invalid('It is not a STIX 2 bundle or a TAXII envelope: it has no STIX objects.');
}

export async function* read(payload: Payload): AsyncGenerator<Item> {
  const json = await readJson(payload);
  const file = fieldsOf(json);
  const graph = graphOf(file, objectsIn(json));
  const isBundle = file.type === 'bundle';
  const reports = graph.objects.filter(({ type }) => type === 'report');
  const whole = isBundle && reports.length === 0 && bundleReport(graph);
  if (whole) return yield { place: 'the bundle', report: whole };

  const covered = new Set<Fields>();
  for (const object of reports) {
    const place = placeOf(object);
    const members = graph.membersOf(object);
    // A revocation counts even when it comes inside a report that is gone.
    for (const member of members) if (!(isRevoked(object) && isRevoked(member))) covered.add(member);
    if (!lineOf(object.id)) yield { place, skipped: 'it has no id.' };
    else if (isRevoked(object)) yield { place, withdrawn: `stix ${object.id}` };
    // A collection speaks as one publisher, so that a revocation which comes alone reaches what its reports said.
    else yield { place, report: { ...reportOf(graph, object, members), ...(!isBundle && { source: undefined }) } };
  }
  const loose = graph.objects.filter((object) => isIndicator(object) && !covered.has(object));
  if (isBundle && reports.length + loose.length === 0)
    yield { place: 'the bundle', skipped: 'it names no threat and no indicator.' };
  yield* listedOf(graph, loose);
}
