import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { SHARED } from '../../src/platform/store/schema.ts';
import { kev } from '../../test/support/catalogues.ts';
import { BIN, environment, watchfloor } from '../../test/support/command.ts';
import { connectAssistant } from '../../test/support/mcp.ts';
import { deploy, firstLine, OWNER, stopProcess } from '../support/deployment.ts';
import { storeFailedReports } from '../support/failed-reports.ts';
import { timed } from '../support/figures.ts';
import { feedOf } from './module-inputs.ts';
import type { Run } from './run.ts';
import { nth, times } from './sampling.ts';
import type { Stage } from './stage.ts';
import type { Timing } from './timing.ts';

/** What the commands of a run pass on to each other. Each makes what it needs if an earlier one was left out. */
export function benchFor(run: Run): Bench {
  const { stage } = run;
  const made = new Map<string, string>();

  async function time(name: string, ...args: string[]): Promise<Timing> {
    const [ms, result] = await timed(() => stage.command(...name.split(' '), ...args));
    made.set(name, result.id);
    return { ms, bytes: JSON.stringify(result).length };
  }

  /** The id that a command gave. */
  async function resultOf(name: string): Promise<string> {
    if (!made.has(name)) await COMMANDS[name]?.(bench, name);
    return String(made.get(name));
  }

  function write(name: string, content: string): string {
    writeFileSync(stage.scratch(name), content);
    return stage.scratch(name);
  }

  let drawn = 0;
  /** A shared occurrence with several reports, which no command has touched yet. */
  async function occurrence() {
    const { events, client } = await run.stocks.plain();
    for (const { id } of events.rows.slice(drawn)) {
      drawn++;
      const row = await stage.store
        .view(SHARED)
        .first((db) => db.selectFrom('threat_events').select('report_count').where('id', '=', id));
      if (!row || row.report_count < 2) continue;
      const { results } = await client.read(`/events/?threat_event=${id}`);
      const report = results.find(({ tlp }: { tlp: string }) => tlp !== 'TLP:RED');
      return { id: String(id), reportId: String(report.event.id) };
    }
    throw new Error('No shared occurrence with several reports is left.');
  }

  const account = nth(stage.built.accounts, stage.built.accounts.length - 1);
  const bench = { run, stage, account, time, resultOf, write, occurrence };
  return bench;
}

interface Bench {
  run: Run;
  stage: Stage;
  account: { id: string };
  time(name: string, ...args: string[]): Promise<Timing>;
  resultOf(name: string): Promise<string>;
  write(name: string, content: string): string;
  occurrence(): Promise<{ id: string; reportId: string }>;
}

type Sampler = (bench: Bench, name: string) => Promise<Timing>;

const withArgs =
  (argsOf: (bench: Bench) => string[] | Promise<string[]> = () => []): Sampler =>
  async (bench, name) =>
    bench.time(name, ...(await argsOf(bench)));

const inAccount = (...args: string[]) => withArgs(({ account }) => [...args, '--account', account.id]);
const onOccurrence = withArgs(async ({ occurrence }) => [(await occurrence()).id]);
const onSource = withArgs(async ({ resultOf }) => [await resultOf('sources add')]);
const onDecided = withArgs(async ({ resultOf }) => [await resultOf('threat-events verify')]);

const COLLEAGUE = 'colleague@example.com';
const SOURCE = '/command.xml';
const ITEMS = 20;

async function demo(): Promise<Timing> {
  const child = spawn(process.execPath, [BIN, 'demo', '--json'], {
    env: environment({ WATCHFLOOR_PORT: '0' }),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [ms] = await timed(() => firstLine(child.stdout)).finally(() => stopProcess(child));
  return { ms };
}

async function backup({ stage, time }: Bench): Promise<Timing> {
  const file = stage.scratch('backup');
  rmSync(file, { force: true });
  return { ...(await time('backup', file)), bytes: statSync(file).size };
}

async function restore({ stage, resultOf }: Bench): Promise<Timing> {
  await resultOf('backup');
  const empty = await deploy(stage.engine);
  const [ms] = await timed(() => empty.command('restore', stage.scratch('backup'))).finally(empty.remove);
  return { ms };
}

/** Each is run once, in this order, beside the server. */
export const COMMANDS: Record<string, Sampler> = {
  serve: async ({ stage }) => ({ ms: await stage.restart() }),
  demo,
  'accounts create': withArgs(() => ['Passing', '--owner', OWNER]),
  'accounts list': withArgs(),
  'accounts update': withArgs(async ({ resultOf }) => [await resultOf('accounts create'), '--credits', '5000']),
  'users add': inAccount(COLLEAGUE, '--role', 'member'),
  'users list': inAccount(),
  'users link': inAccount(OWNER),
  'users deactivate': (bench, name) => bench.resultOf('users add').then(() => inAccount(COLLEAGUE)(bench, name)),
  'keys create': inAccount('--user', OWNER),
  'keys list': withArgs(),
  'keys revoke': withArgs(async ({ resultOf }) => [await resultOf('keys create')]),
  import: withArgs(({ stage, write }) => [write('one.jsonl', JSON.stringify(stage.nextReport()))]),
  extract: withArgs(({ stage, write }) => [write('one.txt', stage.nextReport().text)]),
  retry: withArgs(({ stage }) => storeFailedReports(stage.store, SHARED, [stage.nextReport()]).then(() => [])),
  'threat-events verify': onOccurrence,
  'threat-events reset': onDecided,
  'threat-events undo': onDecided,
  'threat-events dispute': onOccurrence,
  'threat-events reject': onOccurrence,
  'threat-events merge': withArgs(async ({ occurrence }) => [
    (await occurrence()).id,
    '--into',
    (await occurrence()).id,
  ]),
  'threat-events split': withArgs(({ occurrence }) =>
    occurrence().then(({ id, reportId }) => [id, '--reports', reportId]),
  ),
  'sources add': withArgs(({ stage }) => [
    stage.receiver.serve(SOURCE, feedOf(stage.corpus, 'added', 1)),
    '--module',
    'rss',
  ]),
  'sources list': withArgs(),
  'sources enable': onSource,
  'sources disable': onSource,
  'sources run': withArgs(async ({ stage, resultOf }) => {
    const id = await resultOf('sources add');
    stage.receiver.serve(SOURCE, feedOf(stage.corpus, randomUUID(), ITEMS));
    return [id];
  }),
  'library import': withArgs(({ run, write }) =>
    run.library.length > 0
      ? run.library
      : [write('kev.json', JSON.stringify(kev(...times(1000, (index) => `CVE-2022-${10_000 + index}`))))],
  ),
  // From the receiver, which every process of a run has as its mirror.
  'library sync': withArgs(),
  'accounts delete': withArgs(async ({ resultOf }) => [await resultOf('accounts create'), '--confirm', 'Passing']),
  async mcp({ stage }) {
    const [ms, assistant] = await timed(() => connectAssistant(stage.url, nth(stage.built.accounts, 0).secret));
    await assistant.close();
    return { ms };
  },
  backup,
  restore,
  compact: withArgs(),
};

/** They copy or rewrite the whole store. */
export const ONLY_WHEN_SMALL = ['backup', 'restore', 'compact'];

/** Fails unless every command that the help lists has a sample. */
export async function checkCommands(...group: string[]): Promise<void> {
  const { stdout } = await watchfloor({}, ...group, '--help');
  const names = [...(stdout.split('\nCommands:')[1] ?? '').matchAll(/^ {2}(?!help )([\w-]+)/gm)];
  if (names.length === 0)
    throw new Error(`watchfloor ${group.join(' ')} is not timed: add it to bench/speed/command-samples.ts.`);
  const paths = names.map(([, name = '']) => [...group, name]);
  await Promise.all(paths.filter((path) => !COMMANDS[path.join(' ')]).map((path) => checkCommands(...path)));
}
