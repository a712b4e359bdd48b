import { expect, onTestFinished, test } from 'vitest';
import { createThreads, LimitExceeded } from '../platform/jobs/threads.ts';

test('analysis past its time limit is stopped, and every thread is free again afterwards', async () => {
  const limits = { seconds: 0.001, megabytes: 768 };
  const threads = createThreads('enrichment/analysis-thread.js', limits);
  onTestFinished(threads.close);
  const reports = [{ title: 'A report', text: 'They exploited CVE-2021-44228.', hints: [] }];
  const task = { reports, libraryVersion: 'empty', library: { threats: [], warningLists: [] } };

  // More tasks than there are threads, so that some have to wait for one.
  const stopped = await Promise.allSettled(Array.from({ length: 5 }, () => threads.run(task)));
  expect(stopped).toEqual(Array(5).fill({ status: 'rejected', reason: expect.any(LimitExceeded) }));

  limits.seconds = 30;
  expect(await threads.run(task)).toMatchObject([
    { entities: expect.arrayContaining([expect.objectContaining({ name: 'CVE-2021-44228' })]) },
  ]);
});
