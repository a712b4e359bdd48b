import Type, { type Static } from 'typebox';
import { CHAPTERS, type Chapter } from '../../formats/briefs/types.ts';
import { unique } from '../../platform/collections.ts';
import { found, invalid } from '../../platform/errors.ts';
import type { Call } from '../../platform/http/endpoint.ts';
import { TIME_FORMAT } from '../../platform/http/parameters.ts';
import { Fields, Maybe } from '../../platform/http/shapes.ts';
import { readId } from '../../platform/ids.ts';
import { oneLine, quoted } from '../../platform/text.ts';
import { DAY, endOfStated, type Micros, parseTime } from '../../platform/time.ts';
import type { PackageOrder } from '../../schema/packages.ts';
import { requireOrganization } from '../organizations/queries.ts';
import { swapInstanceId } from '../reports/instance-ids.ts';
import { requireThreatEvent } from '../threat-events/queries.ts';
import { MOST_OCCURRENCES, MOST_ORGANIZATIONS } from './limits.ts';
import { liveReports } from './queries.ts';

const USUAL_PERIOD = 7 * DAY;

const Ids = (maxItems: number, description: string) => Maybe(Type.Array(Type.String(), { maxItems, description }));

export const OrderBody = Fields({
  event_instance_ids: Ids(MOST_OCCURRENCES, 'Reports, each of which brings its occurrence.'),
  threat_event_ids: Ids(MOST_OCCURRENCES, 'Occurrences.'),
  organization_ids: Ids(MOST_ORGANIZATIONS, 'One package is made for each, or one for the account if none is named.'),
  date_from: Maybe(
    Type.String({ description: 'Counts if no report or occurrence is named. 7 days before the end unless stated.' }),
  ),
  date_to: Maybe(Type.String({ description: 'A bare date includes that day. Now unless stated.' })),
  chapters: Maybe(
    Type.Array(Type.String(), { maxItems: 50, description: `Of ${CHAPTERS.join(', ')}. All unless stated.` }),
  ),
  intelligence_requirement: Maybe(
    Type.String({
      maxLength: 2000,
      description: 'The question to answer. Occurrences that have its words rank higher.',
    }),
  ),
});
type OrderBody = Static<typeof OrderBody>;

const SYNONYMS: Record<Chapter, string[]> = {
  key_judgements: [
    'key_judgments',
    'judgements',
    'judgments',
    'key_findings',
    'executive_summary',
    'summary',
    'overview',
  ],
  relevance: ['impact', 'exposure'],
  occurrences: ['threat_events', 'events', 'incidents', 'timeline', 'sources'],
  actors: ['threat_actors', 'malware', 'threats'],
  techniques: ['ttps', 'attack', 'mitre_attack'],
  vulnerabilities: ['cves', 'flaws'],
  actions: ['recommendations', 'recommended_actions', 'mitigations'],
  indicators: ['iocs', 'indicators_of_compromise'],
};

function readChapter(typed: string): Chapter {
  const name = oneLine(typed).toLowerCase().replace(/[ -]+/g, '_');
  const chapter = CHAPTERS.find((one) => one === name || SYNONYMS[one].includes(name));
  if (!chapter) throw invalid(`chapters has ${quoted(typed)}, which is none of ${CHAPTERS.join(', ')}.`);
  return chapter;
}

function readTime(field: string, typed: string): Micros {
  const time = parseTime(typed);
  if (time === null || !Number.isSafeInteger(time)) throw invalid(`${field} must be ${TIME_FORMAT}.`);
  return time;
}

function readPeriod({ date_from, date_to }: OrderBody, now: Micros) {
  const to = date_to ? endOfStated(readTime('date_to', date_to), date_to) : now;
  const from = date_from ? readTime('date_from', date_from) : to - USUAL_PERIOD + 1;
  if (from > to) throw invalid(`date_from must not be later than ${date_to ? 'date_to' : 'now'}.`);
  return { from, to };
}

/** All of an order that can be read without the store. */
export function readTerms(body: OrderBody, now: Micros): Omit<PackageOrder, 'report_ids' | 'threat_event_ids'> {
  const period = readPeriod(body, now);
  return {
    period: body.event_instance_ids?.length || body.threat_event_ids?.length ? null : period,
    chapters: body.chapters?.length ? unique(body.chapters.map(readChapter)) : [...CHAPTERS],
    requirement: oneLine(body.intelligence_requirement ?? '') || null,
  };
}

export const distinctIds = (typed: string[] | null | undefined) => unique((typed ?? []).map((id) => id.toLowerCase()));

/** What an order names. An id that the account cannot see is a 404. */
export async function findNamed({ view, caller, body }: Call<unknown, OrderBody>) {
  async function each<T>(typed: string[] | null | undefined, find: (id: string) => Promise<T>): Promise<T[]> {
    const rows: T[] = [];
    for (const id of distinctIds(typed)) rows.push(await find(found(readId(id))));
    return rows;
  }
  const findReport = async (id: string) =>
    found(await view.first(liveReports, { ids: [id, swapInstanceId(caller, id)] })).id;
  return {
    report_ids: unique(await each(body.event_instance_ids, findReport)),
    threat_event_ids: await each(body.threat_event_ids, async (id) => (await requireThreatEvent(view, id)).id),
    organizations: await each(body.organization_ids, (id) => requireOrganization(view, id)),
  };
}
