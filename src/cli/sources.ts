import type { Command } from 'commander';
import { requireAccount } from '../features/accounts/accounts.ts';
import { invalid, messageOf } from '../platform/errors.ts';
import { integer } from '../platform/http/parameters.ts';
import { readSettings } from '../platform/settings.ts';
import { SHARED } from '../platform/store/schema.ts';
import { counted, oneLine } from '../platform/text.ts';
import { systemClock } from '../platform/time.ts';
import { type ChannelOptions, describeTally, withChannelOptions } from './import.ts';
import { sync } from './library.ts';
import { print, printTable, readAs, withStore } from './support.ts';

const loadSources = () => import('../features/sources/sources.ts');

type AddOptions = ChannelOptions & { interval?: number; header?: string[]; fullText?: boolean };

async function add(url: string, { module, header, account, ...options }: AddOptions, command: Command): Promise<void> {
  if (!module) throw invalid('--module is required.');
  const { addSource, readHeaders } = await loadSources();
  // Checked here and not by the option parser, whose message would repeat the secret.
  const headers = readHeaders(header);
  const id = await withStore(async (store) => {
    const owner = account === undefined ? SHARED : (await requireAccount(store.unbound, account)).owner;
    return store.change(owner, (change) => addSource(change, url, { ...options, module, headers }, systemClock()));
  });
  print(command, { id }, `Saved source ${id}`);
}

async function setEnabled(typed: string, enabled: boolean, command: Command): Promise<void> {
  const [{ requireSource }, { updateSource }] = await Promise.all([
    loadSources(),
    import('../features/sources/schedule.ts'),
  ]);
  const id = await withStore(async (store) => {
    const source = await requireSource(store.unbound, typed);
    await store.change(source.owner, (change) =>
      updateSource(change, source.id, () => ({ enabled, due_at: systemClock() })),
    );
    return source.id;
  });
  print(command, { id }, `${enabled ? 'Enabled' : 'Disabled'} source ${id}`);
}

async function enable(typed: string | undefined, { starter }: { starter?: true }, command: Command): Promise<void> {
  if ((typed === undefined) === !starter) throw invalid("Give either a source's id or --starter.");
  if (typed !== undefined) return setEnabled(typed, true, command);
  const { addStarterSources } = await loadSources();
  const added = await withStore((store) => store.change(SHARED, (change) => addStarterSources(change, systemClock())));
  console.error(`Added ${counted(added, 'source')}, for the server to poll. Syncing the library...`);
  await sync({ beside: { sources_added: added } }, command);
}

async function run(typed: string, _: unknown, command: Command): Promise<void> {
  const { requireSource } = await loadSources();
  const { pollSource } = await import('../features/sources/schedule.ts');
  const { createAnalyser, judgeWith } = await import('../enrichment/analyser.ts');
  const outbound = (await import('../platform/outbound/client.ts')).createOutbound(readSettings(process.env).outbound);
  const analyser = createAnalyser();
  const onSkip = (place: string, reason: string) => console.error(oneLine(`Skipped ${place}: ${reason}`));
  const { id, tally, error } = await withStore(async (store) => {
    const source = await requireSource(store.unbound, typed);
    const poller = { store, outbound, clock: systemClock, judge: judgeWith(analyser, store) };
    return { id: source.id, ...(await pollSource(poller, source, { onSkip })) };
  }).finally(() => Promise.all([outbound.close(), analyser.close()]));
  if (error) throw invalid(messageOf(error));
  print(command, { id, ...tally }, describeTally(tally));
}

export function addSourceCommands(sources: Command): void {
  withChannelOptions(sources.command('add <url>'))
    .description('Poll an address with a module; adding it again replaces its settings')
    .option('--interval <minutes>', 'the time between polls (default: 30)', readAs(integer(1, 44_640, 'minutes')))
    .option('--header <name: value>', 'a credential to send; may be repeated', (one, all: string[] = []) => [
      ...all,
      one,
    ])
    .option('--full-text', "fetch each item's whole article")
    .action(add);

  sources
    .command('list')
    .description('List the sources and their health')
    .action(async (_, command: Command) => {
      const { listSources } = await loadSources();
      printTable(command, await withStore((store) => listSources(store.unbound)));
    });

  sources
    .command('enable [id]')
    .description('Poll a source again')
    .option('--starter', 'add the starter set of public sources, and sync the library')
    .action(enable);

  sources
    .command('disable <id>')
    .description('Stop polling a source; what it has brought stays')
    .action((id: string, _, command: Command) => setEnabled(id, false, command));

  sources.command('run <id>').description('Poll a source once, now').action(run);
}
