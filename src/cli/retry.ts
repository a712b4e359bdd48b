import type { Command } from 'commander';
import { SHARED } from '../platform/store/schema.ts';
import { counted } from '../platform/text.ts';
import { print, withStore } from './support.ts';

export function addRetryCommand(program: Command): void {
  program
    .command('retry')
    .description('Enrich the shared reports that have failed again')
    .action(async (_, command: Command) => {
      const { retryReports } = await import('../features/reports/queue.ts');
      const queued = await withStore((store) => store.change(SHARED, (change) => retryReports(change)));
      print(command, { queued }, `Queued ${counted(queued, 'report')}.`);
    });
}
