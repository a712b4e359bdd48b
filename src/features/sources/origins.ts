import { hash } from 'node:crypto';
import type { Change, View } from '../../platform/store/handles.ts';
import { type Builder, type Slots, VIEWER } from '../../platform/store/query.ts';
import type { ReportOrigin } from '../../schema/intelligence.ts';
import { eraseReport } from '../reports/erase.ts';
import { type Arrival, reviseReport, storeReports } from '../reports/intake.ts';
import { reportsById } from '../reports/queue.ts';
import type { Channel } from './arrivals.ts';
import type { CollectedReport } from './modules/types.ts';

export type Identified = Pick<CollectedReport, 'identity' | 'entry'>;
export type Version = Identified & Pick<CollectedReport, 'modifiedAt' | 'version'> & { arrival: Arrival };

/** Neither an identity nor a text is kept in the clear, as an origin outlives its deleted report. */
export const digest = (text: string) => hash('sha256', text, 'base64url').slice(0, 27);

const contentOf = ({ version, arrival: { title, text, stated, tlp } }: Version) =>
  digest(version ?? JSON.stringify([title, text, stated, tlp]));

const channelOf = ({ sourceId, module }: Channel) => sourceId ?? module.name;

const originsOf = (db: Builder, $: Slots<{ identities: string[] }>) =>
  db.selectFrom('report_origins').selectAll().where('owner', '=', VIEWER).where('identity', 'in', $.identities);

async function readOrigins(view: View, identities: string[]): Promise<Map<string, ReportOrigin>> {
  const rows = await view.all(originsOf, { identities: identities.map(digest) });
  return new Map(rows.map((origin) => [origin.identity, origin]));
}

/** The report that this channel brought under an identity, unless it has been deleted. */
async function ownReport(change: Change, channel: Channel, origin: ReportOrigin | undefined) {
  if (origin?.channel !== channelOf(channel)) return undefined;
  const report = await change.first(reportsById, { ids: [origin.report_id] });
  return report?.retracted ? undefined : report;
}

const identitiesOf = ({ identity, entry }: Identified) =>
  entry ? [entry.link, `${entry.link} ${entry.id}`] : [identity];

/** Another id and other content under a known link make another item, and no edit. An item keeps the identity it first had. */
function identityOf(item: Identified, known: Map<string, ReportOrigin>, content?: string): string {
  const { identity, entry } = item;
  const [link = identity, own] = identitiesOf(item);
  if (!entry || !own) return identity;
  if (known.has(digest(own))) return own;
  const first = known.get(digest(link));
  if (first?.feed !== digest(entry.feed)) return identity;
  return first.entry === digest(entry.id) || first.content === content ? link : own;
}

async function findOrigin(view: View, item: Identified, content?: string): Promise<ReportOrigin | undefined> {
  const known = await readOrigins(view, identitiesOf(item));
  return known.get(digest(identityOf(item, known, content)));
}

/** Whether storing this version would change anything, so that a poll need not fetch its article again. */
export async function isNewVersion(view: View, channel: Channel, item: Identified, version: string): Promise<boolean> {
  const content = digest(version);
  const origin = await findOrigin(view, item, content);
  return !origin || (origin.channel === channelOf(channel) && origin.content !== content);
}

/** Stores the new among items of distinct identities, and revises the reports of those that were edited. */
export async function storeVersions(change: Change, channel: Channel, arrived: Version[]) {
  const known = await readOrigins(change, arrived.flatMap(identitiesOf));
  const versions = arrived.map((version) => ({ ...version, identity: identityOf(version, known, contentOf(version)) }));
  const originOf = (version: Version, report_id: string): ReportOrigin => ({
    identity: digest(version.identity),
    report_id,
    channel: channelOf(channel),
    feed: version.entry ? digest(version.entry.feed) : null,
    entry: version.entry ? digest(version.entry.id) : null,
    content: contentOf(version),
    modified_at: version.modifiedAt ?? null,
  });

  const fresh = versions.filter(({ identity }) => !known.has(digest(identity)));
  const ids = await storeReports(
    change,
    fresh.map(({ arrival }) => arrival),
  );
  const origins = fresh.map((version, index) => originOf(version, ids[index] ?? ''));

  for (const version of versions) {
    const origin = known.get(digest(version.identity));
    const isOlder = (version.modifiedAt ?? Infinity) < (origin?.modified_at ?? 0);
    if (!origin || isOlder || origin.content === contentOf(version)) continue;
    const report = await ownReport(change, channel, origin);
    if (!report) continue;
    await reviseReport(change, report, version.arrival);
    origins.push(originOf(version, report.id));
  }
  await change.put('report_origins', origins);
  return { added: fresh.length, updated: origins.length - fresh.length };
}

/** Erases the report that its publisher has taken back. False if this channel brought none such. */
export async function withdrawReport(change: Change, channel: Channel, item: Identified): Promise<boolean> {
  const report = await ownReport(change, channel, await findOrigin(change, item));
  if (report) await eraseReport(change, report);
  return report !== undefined;
}
