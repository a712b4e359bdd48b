import type { Document, NamedBytes } from '../../formats/documents/types.ts';
import { invalid, Refusal } from '../../platform/errors.ts';
import { createThreads, LimitExceeded, type Threads } from '../../platform/jobs/threads.ts';
import type { FileOutcome, FileTask } from './file-thread.ts';

const LIMITS = { seconds: 30, megabytes: 512, idleSeconds: 20, watchesProcess: true } as const;

/** One pool for the process. It needs no closing: an idle thread ends by itself, and does not keep the process alive. */
let threads: Threads<FileTask, FileOutcome> | undefined;

export async function readReportFile(file: NamedBytes): Promise<Document> {
  threads ??= createThreads('features/reports/file-thread.js', LIMITS);
  const outcome = await threads.run(file).catch((error) => {
    throw error instanceof LimitExceeded ? invalid(`Reading the file passed a limit: ${error.message}.`) : error;
  });
  if ('document' in outcome) return outcome.document;
  throw new Refusal(outcome.status, outcome.message);
}
