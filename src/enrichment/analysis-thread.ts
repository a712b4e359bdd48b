import { type Analysis, type AnalysisInput, analyse } from '../analysis/analyse.ts';

export default (reports: AnalysisInput[]): Analysis[] => reports.map((report) => analyse(report));
