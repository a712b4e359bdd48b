import { basename, dirname } from 'node:path';
import { pipeline } from 'node:stream';
import { text as joined } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { invalid, messageOf } from '../../platform/errors.ts';
import { oneLine } from '../../platform/text.ts';
import { readAttack } from './attack.ts';
import { type Fields, fieldsOf, linesOf, NotACatalogue, nameOf, objectsOf } from './fields.ts';
import { readGalaxy } from './galaxy.ts';
import { findTable, readTable } from './tables.ts';
import type { CataloguePart } from './types.ts';
import { readCveRecord, readKevEntry, readNvdItem } from './vulnerabilities.ts';

/** JSON is parsed whole. Tables and archives stream, and have no limit. */
const MAX_JSON_MEGABYTES = 250;
const OPENING_BYTES = 2048;
const MAX_WRAPPINGS = 3;

const UNKNOWN =
  'it is not ATT&CK, a MISP galaxy or warning list, KEV, EPSS, or a CVE or NVD record, as JSON or CSV in UTF-8.';

type Bytes = AsyncIterable<Uint8Array>;

async function peek(source: Bytes): Promise<{ opening: Buffer; bytes: Bytes }> {
  const rest = source[Symbol.asyncIterator]();
  let opening = Buffer.alloc(0);
  while (opening.length < OPENING_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    opening = Buffer.concat([opening, next.value]);
  }
  async function* bytes() {
    yield opening;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { opening: opening.subarray(0, OPENING_BYTES), bytes: bytes() };
}

async function* decoded(bytes: Bytes, maxMegabytes = Number.POSITIVE_INFINITY): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > maxMegabytes * 1e6) throw invalid(`it holds more than ${maxMegabytes} MB of JSON.`);
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder.decode();
}

/** A warning list does not hold its short name: MISP keeps each as `NAME/list.json`. */
function listName(path: string): string {
  const stem = basename(path).replace(/(\.json)?(\.gz)?$/i, '');
  return nameOf(stem === 'list' ? basename(dirname(path)) : stem);
}

function readJson(file: Fields, path: string): CataloguePart {
  if (file.type === 'bundle') return { records: readAttack(file) };
  if (file.cveMetadata) return { records: [readCveRecord(file)] };
  if (file.uuid && Array.isArray(file.values)) return { records: readGalaxy(file) };
  if (file.matching_attributes && Array.isArray(file.list)) {
    return { warningList: { name: listName(path), type: nameOf(file.type), entries: linesOf(file.list) } };
  }
  const read = file.format === 'NVD_CVE' ? readNvdItem : file.catalogVersion ? readKevEntry : undefined;
  if (!read || !Array.isArray(file.vulnerabilities)) throw new NotACatalogue(UNKNOWN);
  return { records: objectsOf(file.vulnerabilities).map((entry, index) => read(entry, `entry ${index + 1}`)) };
}

async function* readArchive(bytes: Bytes, wrappings: number): AsyncGenerator<CataloguePart> {
  const archive = extract();
  pipeline(bytes, archive, () => {});
  let isCatalogue = false;
  let failure: Error | undefined;
  for await (const member of archive) {
    const { name } = member.header;
    // Ending a member early would end the archive, so its reader gets no way to, and the rest is drained below.
    const chunks = (member as Bytes)[Symbol.asyncIterator]();
    const content = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) };
    try {
      yield* readCatalogue(content, name, wrappings);
      isCatalogue = true;
    } catch (error) {
      if (!(error instanceof NotACatalogue)) failure ??= invalid(`${oneLine(name)}: ${messageOf(error)}`);
    }
    for await (const _ of content);
  }
  if (failure) throw failure;
  if (!isCatalogue) throw new NotACatalogue('the archive holds no catalogue.');
}

/**
 * Reads any catalogue, known by its content, also gzipped or in a tar archive. The path only names a warning list.
 * Throws `NotACatalogue` for a file of another kind.
 */
export async function* readCatalogue(source: Bytes, path: string, wrappings = 0): AsyncGenerator<CataloguePart> {
  if (wrappings > MAX_WRAPPINGS) throw new NotACatalogue('it is an archive within an archive.');
  const { opening, bytes } = await peek(source);
  const start = opening.toString().trimStart();
  const table = findTable(opening.toString());
  try {
    if (opening.toString('hex', 0, 2) === '1f8b') {
      yield* readCatalogue(
        pipeline(bytes, createGunzip(), () => {}),
        path,
        wrappings + 1,
      );
    } else if (opening.toString('latin1', 257, 262) === 'ustar') yield* readArchive(bytes, wrappings + 1);
    else if (start.startsWith('{')) {
      yield readJson(fieldsOf(JSON.parse(await joined(decoded(bytes, MAX_JSON_MEGABYTES)))), path);
    } else if (table) yield* readTable(decoded(bytes), table);
    else throw new NotACatalogue(opening.length > 0 ? UNKNOWN : 'it is empty.');
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (error instanceof SyntaxError) throw invalid(`it is not valid JSON: ${oneLine(error.message)}`);
    if (code.startsWith('Z_')) throw invalid(`its gzip data is damaged or cut short: ${messageOf(error)}`);
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw invalid('it is not UTF-8. Save it as UTF-8.');
    throw error;
  }
}
