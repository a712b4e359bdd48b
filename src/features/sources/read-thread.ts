import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { isGzipped } from '../../formats/documents/limits.ts';
import { Refusal } from '../../platform/errors.ts';
import type { ModuleName } from '../../schema/vocabulary.ts';
import { moduleNamed } from './modules/modules.ts';
import type { Item } from './modules/types.ts';

export interface Fetched {
  module: ModuleName;
  name: string;
  body: Uint8Array;
  contentType?: string | undefined;
}

/** A refusal is returned and not thrown, as an error loses its class between threads. */
export default async function readFetched({
  module,
  name,
  body,
  contentType,
}: Fetched): Promise<Item[] | { refusal: string }> {
  function again() {
    const stream = Readable.from([Buffer.from(body)]);
    return isGzipped(body) ? stream.pipe(createGunzip()) : stream;
  }
  const items: Item[] = [];
  try {
    for await (const item of moduleNamed(module).read({ name, bytes: again(), again, contentType })) items.push(item);
    return items;
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}
