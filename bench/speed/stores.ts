import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { clientFor } from '../../test/support/client.ts';
import { type Deployment, deploy } from '../support/deployment.ts';
import { timed, whole } from '../support/figures.ts';
import { untilWorkedOff } from './backlog.ts';
import { type Corpus, type Item, storedReports } from './corpus.ts';
import { furnishWatcher, surveyNames } from './watchers.ts';

const ACCOUNTS = 100;

/** Nothing listens there. A run that wants webhooks points the rules at its own receiver. */
const NO_RECEIVER = 'http://localhost:1';

export type Account = Awaited<ReturnType<Deployment['addAccount']>>;

/** A filled SQLite store, which runs copy and never change. */
export interface BuiltStore {
  dataDir: string;
  reports: number;
  /** Each has an organization, 1,000 suppliers and 20 rules. Half of the reports are private to the last. */
  accounts: Account[];
}

export function writeItems(file: string, items: Iterable<Item>, keep = (_index: number) => true): Promise<void> {
  function* lines() {
    let index = 0;
    for (const item of items) if (keep(index++)) yield `${JSON.stringify(item)}\n`;
  }
  return writeFile(file, lines());
}

async function fill(deployment: Deployment, corpus: Corpus, reports: number, library: string[]): Promise<Account[]> {
  const { url } = await deployment.start();
  if (library.length > 0) await deployment.command('library', 'import', ...library);
  const accounts: Account[] = [];
  while (accounts.length < ACCOUNTS) accounts.push(await deployment.addAccount());
  const holder = accounts.at(-1) as Account;

  const file = join(String(deployment.env.WATCHFLOOR_DATA_DIR), 'reports.jsonl');
  for (const [half, options] of [[], ['--account', holder.id]].entries()) {
    await writeItems(file, storedReports(corpus, reports), (index) => index % 2 === half);
    const [ms, { imported }] = await timed(async () => {
      const tally = await deployment.command('import', file, ...options);
      await deployment.withStore((store) => untilWorkedOff(store, { pauseMs: 500 }));
      return tally;
    });
    console.log(`${whole(imported)} ${half ? 'private' : 'shared'} reports, ${whole((imported * 1000) / ms)} a second`);
  }
  rmSync(file);

  const names = await surveyNames(clientFor(url, holder.secret));
  for (const [index, { secret }] of accounts.entries())
    await furnishWatcher(clientFor(url, secret), `watcher-${index}`, names, NO_RECEIVER);
  await deployment.withStore((store) => untilWorkedOff(store, { pauseMs: 500 }));
  return accounts;
}

/** Fills a store through the commands and the API, unless `folder` has it from an earlier run. */
export async function builtStore(
  folder: string,
  corpus: Corpus,
  reports: number,
  library: string[],
): Promise<BuiltStore> {
  const dataDir = join(folder, String(reports));
  const described = `${dataDir}.json`;
  if (!existsSync(described)) {
    console.log(`Filling a store with ${whole(reports)} reports`);
    rmSync(dataDir, { recursive: true, force: true });
    mkdirSync(dataDir, { recursive: true });
    const deployment = await deploy('SQLite', { WATCHFLOOR_DATA_DIR: dataDir });
    writeFileSync(
      described,
      JSON.stringify(await fill(deployment, corpus, reports, library).finally(deployment.remove)),
    );
  }
  return { dataDir, reports, accounts: JSON.parse(readFileSync(described, 'utf8')) };
}
