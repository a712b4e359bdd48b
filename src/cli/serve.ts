import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { invalid } from '../platform/errors.ts';
import { originOf } from '../platform/http/origin.ts';
import { oneOf } from '../platform/http/parameters.ts';
import { readSettings, type Settings } from '../platform/settings.ts';
import { systemClock } from '../platform/time.ts';
import type { ServiceOptions } from '../server/service.ts';
import { print, readAs } from './support.ts';

const LONGEST_STOP_MS = 15_000;
const ROLES = ['api', 'worker'] as const;

function welcome(
  url: string,
  { accountId, email, secret, link }: Record<'accountId' | 'email' | 'secret' | 'link', string>,
): string {
  const example = fileURLToPath(new URL('../../examples/report.json', import.meta.url)).replaceAll("'", "'\\''");
  return `
This is the first start, so Watchfloor created account ${accountId}, owned by ${email}.
Open this link to sign in to the console. It works once; "watchfloor users link" prints another.

  ${link}

Here is a key with every scope. It is shown only this once.

  export WATCHFLOOR_KEY=${secret}

Ingest an example report, then read what was found in it:

  curl ${url}/api/v1/events/ingest/ -H 'X-API-Key: ${secret}' -H 'Content-Type: application/json' -d '@${example}'
  curl ${url}/api/v1/threat-events/ -H "X-API-Key: $WATCHFLOOR_KEY"
  curl ${url}/api/v1/iocs/ -H "X-API-Key: $WATCHFLOOR_KEY"
`;
}

export async function listen(settings: Settings, options: ServiceOptions = {}) {
  (await import('../platform/jobs/v8.ts')).tuneForServing();
  const { createLog } = await import('../platform/log.ts');
  const { startService } = await import('../server/service.ts');
  const log = createLog(settings.logLevel);
  const service = await startService(settings, log, { ...options, asServer: true }).catch((error) => {
    throw error.code === 'EADDRINUSE'
      ? invalid(`Port ${settings.port} is in use. Set WATCHFLOOR_PORT to another.`)
      : error;
  });

  // A terminal signals npm and this process alike, and npm passes its signal on, so one request may arrive twice.
  const stopping = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  return { service, log, stopping };
}

async function serve({ role }: { role?: (typeof ROLES)[number] }, command: Command): Promise<void> {
  const settings = readSettings(process.env);
  if (role && !settings.databaseUrl) {
    throw invalid(
      'SQLite takes only one server, which must do both roles. Leave out --role, or set WATCHFLOOR_DATABASE_URL to a PostgreSQL database.',
    );
  }
  const { ensureOperator } = await import('../features/accounts/first-start.ts');
  const { service, log, stopping } = await listen(settings, { role });
  if (role === 'worker' && !settings.baseUrl)
    log.warn('Set WATCHFLOOR_BASE_URL, or links in webhooks lead to this worker');

  // Only now that the port is ours, since a key that is never shown is lost.
  const { url } = service;
  const first =
    role === 'worker'
      ? undefined
      : await ensureOperator(service.store, originOf(settings, undefined, Number(new URL(url).port)), systemClock());
  const status =
    role === 'worker'
      ? `Watchfloor is working; health at ${url}/healthz`
      : `Watchfloor is listening on ${url}; the reference is at ${url}/docs`;
  print(
    command,
    { url, account_id: first?.accountId, secret: first?.secret, sign_in_url: first?.link },
    status + (first ? `\n${welcome(url, first)}` : ''),
  );

  log.info({ signal: await stopping }, 'Stopping');
  // A job that is cut off commits nothing, and is taken up again at the next start.
  setTimeout(() => process.exit(1), settings.stopDelaySeconds * 1000 + LONGEST_STOP_MS).unref();
  await service.stop();
}

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('Run the service')
    .option('--role <role>', 'api or worker (default: both); needs PostgreSQL', readAs(oneOf(ROLES, 'role')))
    .action(serve);
}
