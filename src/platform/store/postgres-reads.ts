import { chunks } from '../collections.ts';
import type { Connection, Row, Statement } from './engine.ts';

const MOST_TOGETHER = 8;

export interface Waiting {
  parameters: readonly unknown[];
  resolve(rows: Row[]): void;
  reject(error: unknown): void;
}

/**
 * Waking a server process costs more than a page of rows does, so the calls of one turn of the event loop share
 * connections. Only those of the same statement do, which keeps a quick read from queueing behind a slow kind.
 */
export function gatheringReads(sendTogether: (statement: Statement, calls: Waiting[]) => unknown): Connection {
  const waiting = new Map<Statement, Waiting[]>();

  function sendAll(): void {
    for (const [statement, calls] of waiting)
      for (const some of chunks(calls, MOST_TOGETHER)) sendTogether(statement, some);
    waiting.clear();
  }

  return {
    query: (statement, parameters) =>
      new Promise((resolve, reject) => {
        if (waiting.size === 0) setImmediate(sendAll);
        waiting.getOrInsert(statement, []).push({ parameters, resolve, reject });
      }),
  };
}
