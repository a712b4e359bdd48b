import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import type { Readable } from 'node:stream';
import { deserialize, serialize } from 'node:v8';
import { SLOW_GROWTH } from './v8.ts';

export const builtModule = (path: string) => createRequire(import.meta.url).resolve(`#dist/${path}`);

export class OutOfMemory extends Error {}

export type Outcome<Output> = { output: Output } | { error: unknown };

/** The pipe for the outcome. Standard output will not do, as a library may print there. */
export const OUTCOME_PIPE = 3;

export async function readMessage<T>(stream: Readable, whenWhole?: Promise<unknown>): Promise<T> {
  const chunks: Buffer[] = [];
  for await (const chunk of stream) chunks.push(chunk);
  await whenWhole;
  return deserialize(Buffer.concat(chunks.splice(0)));
}

/** Runs one task in a process of its own. Only so does its memory go back: the allocator keeps what a thread has used. */
export async function runApart<Output>(
  module: string,
  input: unknown,
  megabytes: number,
  signal: AbortSignal,
): Promise<Output> {
  const child = spawn(
    process.execPath,
    [
      `--max-old-space-size=${megabytes}`,
      SLOW_GROWTH,
      // The young generation is three times this, and would otherwise take 96 MB.
      '--max-semi-space-size=8',
      builtModule('platform/jobs/apart-main.js'),
      module,
      String(megabytes),
    ],
    { stdio: ['pipe', 'ignore', 'ignore', 'pipe'], signal, killSignal: 'SIGKILL' },
  );
  // If it ends before it has read its input, its exit says why.
  child.stdin?.on('error', () => {}).end(serialize(input));
  const ended = once(child, 'exit').then(([code, killer]) => {
    if (killer === 'SIGKILL' || killer === 'SIGABRT') throw new OutOfMemory();
    if (code !== 0) throw new Error(`The process for ${module} ended with ${killer ?? code}.`);
  });
  // The outcome is unpacked after the exit, so that it is never in the memory of both.
  const [outcome] = await Promise.all([
    readMessage<Outcome<Output>>(child.stdio[OUTCOME_PIPE] as Readable, ended),
    ended,
  ]);
  if ('error' in outcome) throw outcome.error;
  return outcome.output;
}
