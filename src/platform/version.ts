import { readFileSync } from 'node:fs';

const manifest = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

export const VERSION: string = manifest.version;

export const OLDEST_NODE = Number(manifest.engines.node.match(/\d+/));
