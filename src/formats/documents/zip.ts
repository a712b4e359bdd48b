import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { invalid } from '../../platform/errors.ts';
import { checkUnpackedSize } from './limits.ts';

/** Gives the names in an archive, once it is certain that unpacking it stays within the limit. */
export async function checkArchive(bytes: Buffer): Promise<string[]> {
  const zip = await promisify<Buffer, ZipFile>(yauzl.fromBuffer)(bytes);
  const entries: Entry[] = [];
  await once(
    zip.on('entry', (entry) => entries.push(entry)),
    'end',
  );
  if (entries.some((entry) => entry.isEncrypted())) {
    throw invalid('The archive is encrypted. Send the file that it holds.');
  }
  checkUnpackedSize(entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0));
  // Declared sizes may lie. An entry's stream fails as soon as it passes its own, and nothing of it is kept.
  const open = promisify<Entry, Readable>(zip.openReadStream.bind(zip));
  for (const entry of entries) await finished((await open(entry)).resume());
  return entries.map(({ fileName }) => fileName);
}
