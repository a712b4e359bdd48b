import { Readable } from 'node:stream';
import { readCatalogue } from '../../formats/catalogues/read.ts';

export interface Downloaded {
  path: string;
  bytes: Uint8Array;
}

/** Each part is returned as JSON, so that the event loop takes a large file in one part at a time. */
export default async function parseDownload({ path, bytes }: Downloaded): Promise<string[]> {
  const parts: string[] = [];
  for await (const part of readCatalogue(Readable.from([bytes]), path)) parts.push(JSON.stringify(part));
  return parts;
}
