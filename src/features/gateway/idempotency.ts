import { hash } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { invalid } from '../../platform/errors.ts';
import type { Change, View } from '../../platform/store/handles.ts';
import type { Builder, Slots } from '../../platform/store/query.ts';
import { DAY, type Micros } from '../../platform/time.ts';
import type { Answer } from '../../schema/access.ts';

export interface Attempt {
  token: string;
  fingerprint: string;
}

/** A client may serialise the same body with its keys in another order. */
function sortedKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function attemptOf(request: FastifyRequest, path: string): Attempt | undefined {
  const token = request.headers['idempotency-key'];
  if (token === undefined || request.method !== 'POST') return undefined;
  if (typeof token !== 'string' || !/^[ -~]{1,255}$/.test(token)) {
    throw invalid('Idempotency-Key must be 1 to 255 printable ASCII characters.');
  }
  const { query, body = {}, upload } = request;
  const file = upload && [upload.name, hash('sha256', upload.bytes)];
  return { token, fingerprint: hash('sha256', JSON.stringify([path, query, body, file], sortedKeys)) };
}

const answerTo = (db: Builder, $: Slots<{ token: string; after: Micros }>) =>
  db
    .selectFrom('idempotent_answers')
    .select(['fingerprint', 'answer'])
    .where('token', '=', $.token)
    .where('created_at', '>', $.after);

export async function earlierAnswer(view: View, attempt: Attempt, now: Micros): Promise<Answer | undefined> {
  const earlier = await view.first(answerTo, { token: attempt.token, after: now - DAY });
  if (earlier && earlier.fingerprint !== attempt.fingerprint) {
    throw invalid('This Idempotency-Key was already used for a different request.');
  }
  return earlier?.answer;
}

const deleteExpired = (db: Builder, $: Slots<{ until: Micros }>) =>
  db.deleteFrom('idempotent_answers').where('created_at', '<=', $.until);

export async function keepAnswer(change: Change, attempt: Attempt, answer: Answer, now: Micros): Promise<void> {
  await change.run(deleteExpired, { until: now - DAY });
  await change.insert('idempotent_answers', [{ ...attempt, answer, created_at: now }]);
}
