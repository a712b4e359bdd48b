import { setImmediate } from 'node:timers/promises';
import type { Static } from 'typebox';
import { VERDICTS } from '../../analysis/indicators/types.ts';
import { chunks } from '../../platform/collections.ts';
import { invalid } from '../../platform/errors.ts';
import { createThreads, LimitExceeded, type Threads } from '../../platform/jobs/threads.ts';
import { MEGABYTE, tooLarge } from '../../platform/sizes.ts';
import type { View } from '../../platform/store/handles.ts';
import { counted } from '../../platform/text.ts';
import { lookUp } from '../iocs/lookup.ts';
import { MAX_LOG_MEGABYTES, MAX_LOG_VALUES } from './log-limits.ts';
import type countValues from './log-thread.ts';
import type { LogFindings } from './reading-shapes.ts';

type Findings = Static<typeof LogFindings>;

const MAX_BYTES = MAX_LOG_MEGABYTES * MEGABYTE;
const VALUES_IN_A_TURN = 500;

let threads: Threads<string, ReturnType<typeof countValues>> | undefined;

async function valuesOf(log: string): Promise<Map<string, number>> {
  if (Buffer.byteLength(log) > MAX_BYTES) throw tooLarge('text', MAX_BYTES);
  threads ??= createThreads('features/desk/log-thread.js', { seconds: 20, megabytes: 512, idleSeconds: 60 });
  const counts = await threads.run(log).catch((error) => {
    throw error instanceof LimitExceeded ? invalid(`Reading the text passed a limit: ${error.message}.`) : error;
  });
  if (counts) return counts;
  throw invalid(`The text holds more than ${counted(MAX_LOG_VALUES, 'different value')}. Look it up in parts.`);
}

/** Looks up all that has the shape of an indicator, unjudged: a log gives no opinion of its values. */
export async function lookUpLog(view: View, log: string): Promise<Findings> {
  const counts = await valuesOf(log);
  const hits = new Map<string, Findings['hits'][number]>();
  let unknown = 0;
  for (const values of chunks([...counts.keys()], VALUES_IN_A_TURN)) {
    for (const { value, found, results } of await lookUp(view, values)) {
      if (!found) unknown++;
      for (const ioc of results) {
        const hit = hits.getOrInsertComputed(ioc.id, () => ({ ioc, values: [], times: 0 }));
        hit.values.push(value);
        hit.times += counts.get(value) ?? 0;
      }
    }
    await setImmediate();
  }
  const rank = ({ ioc }: Findings['hits'][number]) => VERDICTS.indexOf(ioc.verdict);
  return { checked: counts.size, unknown, hits: [...hits.values()].sort((a, b) => rank(a) - rank(b)) };
}
