import type { Command } from 'commander';
import type * as Decisions from '../features/curation/decisions.ts';
import { invalid, Refusal } from '../platform/errors.ts';
import { readId } from '../platform/ids.ts';
import { SHARED } from '../platform/store/schema.ts';
import { print, readAs, withStore } from './support.ts';

const uuid = readAs({ read: readId, expected: 'a UUID' });

const JUDGING = { verify: 'verified', dispute: 'disputed', reject: 'rejected', reset: null } as const;

async function decide(
  command: Command,
  done: string,
  work: (decisions: typeof Decisions, curator: Decisions.Curator) => Promise<string>,
) {
  const decisions = await import('../features/curation/decisions.ts');
  const id = await withStore((store) =>
    store.change(SHARED, (change) => work(decisions, { change, actor: 'operator' })),
  ).catch((error) => {
    throw error instanceof Refusal && error.status === 404 ? invalid('No shared Threat Event has that id.') : error;
  });
  print(command, { id }, `${done} ${id}`);
}

export function addCurationCommands(events: Command): void {
  const on = (name: string, description: string) =>
    events.command(name).description(description).argument('<id>', 'a shared Threat Event', uuid);

  on('merge', 'Merge it into another')
    .requiredOption('--into <id>', 'the Threat Event that gets its reports', uuid)
    .action((id: string, { into }: { into: string }, command: Command) =>
      decide(command, 'Merged into', ({ merge }, curator) => merge(curator, id, into).then(() => into)),
    );

  on('split', 'Move some of its reports to a new Threat Event')
    .requiredOption('--reports <a,b>', 'the reports, each by its event.id', (text) => text.split(',').map(uuid))
    .action((id: string, { reports }: { reports: string[] }, command: Command) =>
      decide(command, 'Opened', ({ split }, curator) => split(curator, id, reports)),
    );

  for (const [name, judgement] of Object.entries(JUDGING)) {
    on(name, judgement ? `Mark it as ${judgement} for every account` : 'Leave its state to the evidence again').action(
      (id: string, _, command: Command) =>
        decide(command, `Marked as ${judgement ?? 'undecided'}:`, ({ judge }, curator) =>
          judge(curator, id, judgement).then(() => id),
        ),
    );
  }

  on('undo', "Undo the operator's latest decision that involves it").action((id: string, _, command: Command) =>
    decide(command, 'Undid the last decision on', ({ undo }, curator) => undo(curator, id)),
  );
}
