import type { Analysis, AnalysisInput } from '../analysis/analyse.ts';
import { LIBRARY_VERSION, readLibrary, readMark } from '../features/library/knowledge.ts';
import { createThreads, type Threads } from '../platform/jobs/threads.ts';
import type { View } from '../platform/store/handles.ts';
import type { AnalysisTask } from './analysis-thread.ts';

export type Analyser = Threads<AnalysisTask, Analysis[] | null>;

export const createAnalyser = (): Analyser =>
  createThreads('enrichment/analysis-thread.js', { seconds: 30, megabytes: 768 });

export async function analyseWithLibrary(
  analyser: Analyser,
  view: View,
  reports: AnalysisInput[],
): Promise<Analysis[]> {
  const task = { reports, libraryVersion: await readMark(view, LIBRARY_VERSION) };
  return (await analyser.run(task)) ?? (await analyser.run({ ...task, library: await readLibrary(view) })) ?? [];
}
