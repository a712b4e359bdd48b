import { type Analysis, type AnalysisInput, analyse } from '../analysis/analyse.ts';
import { type Knowledge, type Library, learn } from '../analysis/knowledge.ts';
import { shrinkAtRest } from '../platform/jobs/v8.ts';

shrinkAtRest();

export interface AnalysisTask {
  reports: AnalysisInput[];
  libraryVersion: string | undefined;
  library?: Library;
}

let known: { version: string | undefined; knowledge: Knowledge } | undefined;

/** The library is large and seldom changes, so a thread keeps it. Null asks for the task again, with the library. */
export default function analyseAll({ reports, libraryVersion, library }: AnalysisTask): Analysis[] | null {
  if (library) known = { version: libraryVersion, knowledge: learn(library) };
  if (!known || known.version !== libraryVersion) return null;
  const { knowledge } = known;
  return reports.map((report) => analyse(report, knowledge));
}
