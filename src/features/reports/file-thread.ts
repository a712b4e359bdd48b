import { readDocument } from '../../formats/documents/read.ts';
import type { Document } from '../../formats/documents/types.ts';
import { Refusal } from '../../platform/errors.ts';

export interface FileTask {
  name: string;
  bytes: Uint8Array;
}

/** A thrown refusal would lose its class and status on the way out of the thread. */
export type FileOutcome = { document: Document } | { status: number; message: string };

export default async function readInThread({ name, bytes }: FileTask): Promise<FileOutcome> {
  try {
    return { document: await readDocument({ name, bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) }) };
  } catch (error) {
    if (error instanceof Refusal) return { status: error.status, message: error.message };
    throw error;
  }
}
