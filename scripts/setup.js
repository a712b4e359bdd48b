// Installs and builds whatever is missing or stale, so that a fresh clone needs only `npm start` or `npm test`.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs, { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// The install below runs `prepare`, and so this script.
if (process.env.WATCHFLOOR_INSTALLING) process.exit();

process.chdir(join(import.meta.dirname, '..'));

const needed = Number(JSON.parse(readFileSync('package.json', 'utf8')).engines.node.match(/\d+/));
if (Number.parseInt(process.versions.node, 10) < needed) {
  console.error(`Watchfloor needs Node ${needed} or later, and this is ${process.version}.`);
  process.exit(1);
}

function run(command, env = {}) {
  // Standard output is left to the program that runs next.
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env: { ...process.env, ...env } });
  if (status !== 0) process.exit(status ?? 1);
}

function whenChanged(stampFile, inputs, step) {
  const hash = createHash('sha256');
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  const stamp = hash.digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
  step();
  writeFileSync(stampFile, stamp);
}

whenChanged('node_modules/.installed', ['package-lock.json'], () => {
  console.error('Installing dependencies...');
  // The flags undo those of an outer npm, such as one that is packing this or installing it globally.
  const locally = '--include=dev --no-save --no-global --no-dry-run';
  run(`npm install ${locally} --no-audit --no-fund --loglevel=error`, { WATCHFLOOR_INSTALLING: 'yes' });
});

const sourcesIn = (folder) =>
  fs
    .globSync(`${folder}/**/*.{ts,tsx,json,css,html,svg}`, { exclude: ['**/*.test.ts', 'src/client/operations.ts'] })
    .sort();

const GENERATOR = 'scripts/client-operations.ts';

const CONFIGURATION = ['package-lock.json', 'tsconfig.json', 'tsconfig.types.json'];

whenChanged('dist/.built', [...CONFIGURATION, GENERATOR, ...sourcesIn('src')], () => {
  console.error('Building...');
  rmSync('dist', { recursive: true, force: true });
  run(`node ${GENERATOR}`);
  run('npx tsc --noCheck');
  run('npx tsc --noCheck -p tsconfig.types.json');
  chmodSync('dist/cli/main.js', 0o755);
});

whenChanged('dist/console/.built', sourcesIn('console'), () => {
  console.error('Building the console...');
  run('npx vite build --config console/vite.config.ts');
});
