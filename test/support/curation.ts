import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { type Curator, judge, merge, split, undo } from '../../src/features/curation/decisions.ts';
import { Refusal } from '../../src/platform/errors.ts';
import { SHARED } from '../../src/platform/store/schema.ts';
import type { Judgement } from '../../src/schema/vocabulary.ts';
import type { Client } from './client.ts';
import { breachOf, EVER, pluck } from './reports.ts';
import type { TestService } from './service.ts';

/** Each decision gives its status: 200, or that of the refusal. Reports are named by their `event.id`. */
export interface Curating {
  merge(id: string, into: string): Promise<number>;
  split(id: string, reportIds: string[]): Promise<number>;
  judge(id: string, judgement: Judgement | null): Promise<number>;
  undo(id: string): Promise<number>;
}

export function asAccount(client: Client): Curating {
  const post = async (id: string, action: string, body?: object) =>
    (await client.post(`/threat-events/${id}/${action}/`, body)).status;
  return {
    merge: (id, into) => post(id, 'merge', { into }),
    split: (id, report_ids) => post(id, 'split', { report_ids }),
    judge: (id, judgement) => post(id, 'verification', { verification: judgement ?? 'auto' }),
    undo: (id) => post(id, 'undo'),
  };
}

/** What the commands do, without a process for each. */
export function asOperator({ store }: TestService): Curating {
  async function decide(work: (curator: Curator) => Promise<unknown>) {
    try {
      await store.change(SHARED, (change) => work({ change, actor: 'operator' }));
      return 200;
    } catch (error) {
      if (error instanceof Refusal) return error.status;
      throw error;
    }
  }
  return {
    merge: (id, into) => decide((curator) => merge(curator, id, into)),
    split: (id, reportIds) => decide((curator) => split(curator, id, reportIds)),
    judge: (id, judgement) => decide((curator) => judge(curator, id, judgement)),
    undo: (id) => decide((curator) => undo(curator, id)),
  };
}

export const RANDOM_DECISIONS = ['merge', 'split', 'reject', 'verify', 'undo'] as const;

/**
 * Makes a decision on the `n`th occurrence that the client has ever seen, or on the next one for which it is not
 * refused. Says whether one was made. Occurrences are taken in the order of their changes, so that a seed replays.
 */
export async function decideAny(curator: Curating, client: Client, what: (typeof RANDOM_DECISIONS)[number], n: number) {
  const events = (await client.all(`/threat-events/?updated_since=${EVER}`)).filter(({ retracted }) => !retracted);
  const idAt = (place: number): string => events[place % events.length].id;
  async function decide(place: number) {
    const id = idAt(n + place);
    if (what === 'merge') return curator.merge(id, idAt(Math.floor(n / 7)));
    if (what === 'undo') return curator.undo(id);
    if (what !== 'split') return curator.judge(id, what === 'reject' ? 'rejected' : 'verified');
    const sources = await client.all(`/threat-events/${id}/sources/`);
    sources.sort((a, b) => a.source_name.localeCompare(b.source_name));
    return sources.length > 0 ? curator.split(id, [sources[n % sources.length].event_id]) : 400;
  }
  for (const place of events.keys()) {
    const status = await decide(place);
    if (status === 200) return true;
    if (status !== 400 && status !== 404) throw new Error(`To ${what} answered ${status}.`);
  }
  return false;
}

/** Shares a report of a breach, each time from another publisher. Gives its occurrence and its `event.id`. */
export async function shareBreach(service: TestService, viewer: Client, victim: string) {
  const source = `Publisher ${randomUUID()}`;
  const { title, text } = breachOf(victim);
  await service.share({ title, text: `${text} ${source.slice(-12)}`, source });
  const report = (await viewer.all('/events/')).find(({ event }) => event.source === source);
  return { id: report.threat_event_id as string, reportId: report.event.id as string };
}

/** The `threat_event_id` of each report, on which its row, its detail and a sync must agree. */
export async function eventIdsOf(client: Client) {
  const synced = await client.all(`/events/?updated_since=${EVER}`);
  const reports = await client.all('/events/');
  for (const { id, threat_event_id } of reports) {
    expect(await client.read(`/events/${id}/`)).toMatchObject({ threat_event_id });
    expect(synced.find((row) => row.id === id)).toMatchObject({ threat_event_id });
  }
  return pluck(reports, 'threat_event_id');
}
