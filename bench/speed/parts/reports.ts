import { storeFailedReports } from '../../support/failed-reports.ts';
import { ingestAndWait } from '../../support/ingest.ts';
import { at, nth, type Samplers } from '../sampling.ts';
import type { Stock } from '../stock.ts';

const aReport = ({ reports }: Stock, index: number) => `/events/${nth(reports.rows, index).id}/`;

export const reports: Samplers = {
  listReports: at(({ reports }, index) => nth(reports.pages, index)),
  getReport: at(aReport),
  listReportIocs: at(aReport, 'iocs/'),
  listIgnoredValues: at(aReport, 'ignored-values/'),
  ingestReport: ({ stage }) => ({ path: '/events/ingest/', body: stage.nextReport() }),
  retryReport: at(async ({ stage, account }) => {
    const [id] = await storeFailedReports(stage.store, account.owner, [stage.nextReport()]);
    return `/events/${id}/retry/`;
  }),
  deleteReport: at(async (stock) => `/events/${await ingestAndWait(stock, stock.stage.nextReport())}/`),
};
