import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BIN, environment } from './support/command.ts';
import { pdfOf } from './support/files.ts';
import { emptyStore } from './support/stores.ts';

let folder: string;
let env: Record<string, string>;
let stop: () => Promise<void>;

/** The built server on its first start, and a folder in which the package is as good as installed. */
beforeAll(async () => {
  const store = await emptyStore();
  const server = spawn(process.execPath, [BIN, 'serve', '--json'], { env: environment(store.env) });
  stop = async () => {
    if (server.kill()) await once(server, 'close');
    await store.remove();
  };
  const { url, secret } = JSON.parse(String(await once(server.stdout, 'data')));
  env = environment({ WATCHFLOOR_URL: url, WATCHFLOOR_KEY: secret, API: `${url}/api/v1`, no_proxy: '*' });
  folder = join(store.dataDir, 'user');
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  symlinkSync(resolve('.'), join(folder, 'node_modules/watchfloor'));
  symlinkSync(resolve('node_modules/@types'), join(folder, 'node_modules/@types'));
  symlinkSync(resolve('examples'), join(folder, 'examples'));
});
afterAll(() => stop());

const examplesOf = (page: string, language: string) =>
  Array.from(
    readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms')),
    ([, code]) => code,
  );

const run = async (program: string, ...args: string[]) => {
  const { stdout } = await promisify(execFile)(program, args, { cwd: folder, env }).catch((error) => {
    throw new Error(`${error.stdout}\n${error.stderr}`);
  });
  return stdout;
};

/** Any refusal fails the script, and each call waits for the server's work as a reader at the keyboard would. */
const PRELUDE = `set -eo pipefail
waiting() { command curl -sS -H "X-API-Key: $WATCHFLOOR_KEY" "$API/"{events/?enrichment_status={new,in_progress},reports/?status=GENERATING}; }
curl() { while [[ $(waiting) == *'"id"'* ]]; do sleep 0.05; done; command curl -sS --fail-with-body "$@"; }`;

/** The server is running already, its key and address are set, and the sources are on the internet. */
const NOT_RUN = /^(npm (start|test)|export WATCHFLOOR_KEY=|API=|npx watchfloor sources).*/gm;

const runShellOf = (page: string) =>
  run('bash', '-c', [PRELUDE, ...examplesOf(page, 'sh')].join('\n').replace(NOT_RUN, ''));

test("the README's calls ingest the example, and list its occurrence and indicators", async () => {
  expect(await runShellOf('README.md')).toMatch(/"accepted".*"Glass Heron deploys.*"203\.0\.113\.47"/s);
});

test("the API guide's calls all succeed", async () => {
  const output = await runShellOf('docs/api.md');
  for (const shown of [/x-sync-watermark: /i, /location: /i, /"found":true/, /^id,kind,value/m, /"APT29"/])
    expect(output.replace('}id,', '}\nid,')).toMatch(shown);
});

test.skipIf(spawnSync('jq').error)('the five tasks end as their page says', async () => {
  writeFileSync(join(folder, 'advisory.pdf'), pdfOf([['Advisory', 'Indicators of compromise', '192.0.2[.]61']]));
  writeFileSync(join(folder, 'firewall.log'), 'deny 10.0.0.1 192.0.2.61\nallow 10.0.0.1 198.51.100.23\n');
  const output = await runShellOf('docs/tasks.md');
  expect(output).toMatch(/^MALICIOUS\t\d+\t192\.0\.2\.61$/m);
  expect(output.match(/^203\.0\.113\.99$/gm)).toHaveLength(1);
  expect(output).toContain(`'203.0.113.99']","revoked":true`);
  expect(output.match(/"name": "(Harbour Foods|Pellam Energy)"/g)).toEqual(['"name": "Harbour Foods"']);
  expect(output).toMatch(/^2\nDRAFT\n$/m);
  expect(readFileSync(join(folder, 'brief.pdf'), 'latin1')).toMatch(/^%PDF/);
});

test("the client's examples run, and its published types pass them and catch mistakes", async () => {
  writeFileSync(join(folder, 'notes.txt'), 'Indicators of compromise\n\n192.0.2.71\n192.0.2.72');
  const files = examplesOf('docs/client.md', 'js').map((code, at) => {
    writeFileSync(join(folder, `example-${at}.mts`), code);
    return `example-${at}.mts`;
  });
  let output = '';
  for (const file of files) output += await run(process.execPath, file);
  expect(output).toMatch(
    /MALICIOUS 203\.0\.113\.80\n2 indicators\n\d+ values held\n203\.0\.113\.5 APT29 CVE-2021-44228/,
  );

  const mistakes = [
    "listIocs({ kind: 'ipp' })",
    'getReport()',
    "ingestReport({ text: '' })",
    'getUsage().then((use) => use.dayz)',
  ];
  const wrong = mistakes.map((call) => `// @ts-expect-error\ncreateClient().${call};`);
  writeFileSync(join(folder, 'wrong.mts'), ["import { createClient } from 'watchfloor/client';", ...wrong].join('\n'));
  const options = [
    '--ignoreConfig',
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--lib',
    'esnext',
    '--types',
    'node',
  ];
  expect(await run(resolve('node_modules/.bin/tsc'), ...options, ...files, 'wrong.mts')).toBe('');
});

test('every link between the pages leads to a file and a heading', () => {
  const anchorsOf = (page: string) =>
    readFileSync(page, 'utf8')
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const broken = globSync(['*.md', 'docs/*.md']).flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)).flatMap(
      ([link, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
      },
    ),
  );
  expect(broken).toEqual([]);
});
