#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf } from '../platform/errors.ts';
import { OLDEST_NODE, VERSION } from '../platform/version.ts';
import { addBackupCommands } from './backup.ts';
import { addDemoCommand } from './demo.ts';
import { addExtractCommand } from './extract.ts';
import { addImportCommand } from './import.ts';
import { addMcpCommand } from './mcp.ts';
import { addRetryCommand } from './retry.ts';
import { addServeCommand } from './serve.ts';

const program = new Command('watchfloor')
  .description('A self-hosted, multi-tenant threat intelligence API')
  .version(VERSION)
  .option('--json', 'print the result as JSON')
  .configureHelp({ showGlobalOptions: true })
  .showSuggestionAfterError(false);

// npm only warns of this, and SQLite's driver then crashes without a word.
if (Number.parseInt(process.versions.node, 10) < OLDEST_NODE)
  program.error(`error: Watchfloor needs Node ${OLDEST_NODE} or later, and this is ${process.version}.`);

/** A group's commands are loaded only if it is named, which keeps `--help` and every other command quick. */
async function addGroup(name: string, description: string, load: () => Promise<(group: Command) => void>) {
  const group = program.command(name).description(description);
  if (process.argv.includes(name)) (await load())(group);
}

const access = () => import('./access.ts');

addServeCommand(program);
addDemoCommand(program);
await addGroup('accounts', 'Manage accounts, which are the tenants', async () => (await access()).addAccountCommands);
await addGroup('users', "Manage an account's users", async () => (await access()).addUserCommands);
await addGroup('keys', 'Manage API keys', async () => (await access()).addKeyCommands);
addImportCommand(program);
addExtractCommand(program);
await addGroup('library', 'Fill the threat library', async () => (await import('./library.ts')).addLibraryCommands);
await addGroup(
  'threat-events',
  'Curate the shared Threat Events',
  async () => (await import('./curation.ts')).addCurationCommands,
);
await addGroup(
  'sources',
  'Manage the sources that are polled',
  async () => (await import('./sources.ts')).addSourceCommands,
);
addMcpCommand(program);
addRetryCommand(program);
addBackupCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  program.error(`error: ${messageOf(error).replace(/\s+/g, ' ')}`);
}
