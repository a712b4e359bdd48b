import { isUtf8 } from 'node:buffer';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { decodeBuffer } from 'encoding-sniffer';
import { invalid, messageOf, Refusal } from '../../platform/errors.ts';
import { checkJson } from '../../platform/json.ts';
import { MEGABYTE } from '../../platform/sizes.ts';
import { cleanText } from '../../platform/text.ts';
import { fieldsOf } from '../catalogues/fields.ts';
import { isWord } from '../documents/docx.ts';
import { kindOf, unsupported } from '../documents/kind.ts';
import { checkTextSize, isGzipped } from '../documents/limits.ts';
import { asBroken, readDocument } from '../documents/read.ts';
import type { NamedBytes } from '../documents/types.ts';
import { readWord } from '../documents/word.ts';
import { openArchive } from '../documents/zip.ts';
import { bomOfXml, readCycloneDx } from './cyclonedx.ts';
import { SBOM_LIMITS } from './limits.ts';
import { outlineOf } from './outline.ts';
import { readSheets, WORKBOOK } from './sheets.ts';
import { readSpdx2, readSpdx3, spdxOfTags } from './spdx.ts';
import type { Component, Contents } from './types.ts';

const INVENTORY_FORMATS = 'CSV, XLSX, PDF, DOCX, Markdown, text, CycloneDX or SPDX';
const MAX_GUNZIPPED_BYTES = 100 * MEGABYTE;

async function unpacked({ name, bytes }: NamedBytes): Promise<NamedBytes> {
  if (!isGzipped(bytes)) return { name, bytes };
  // In one piece, which needs no joining and so no second copy. Only what is filled takes memory.
  const options = { maxOutputLength: MAX_GUNZIPPED_BYTES, chunkSize: MAX_GUNZIPPED_BYTES + 1 };
  const inner = await promisify(gunzip)(bytes, options).catch((error) => {
    if (error.code !== 'ERR_BUFFER_TOO_LARGE') return asBroken('gzip')(error);
    throw new Refusal(413, `The file unpacks to more than the limit of ${MAX_GUNZIPPED_BYTES / MEGABYTE} MB.`);
  });
  return { name: name.replace(/\.gz$/i, ''), bytes: inner };
}

async function readOffice(bytes: Buffer): Promise<Contents> {
  const archive = await openArchive(bytes);
  if (archive.has(WORKBOOK)) return { sheets: await readSheets(archive) };
  if (!isWord(archive)) throw unsupported('an archive or another kind of Office file', INVENTORY_FORMATS);
  const text = cleanText(outlineOf((await readWord(archive)).blocks));
  checkTextSize(text.length);
  return { text, kind: 'document' };
}

function parseJson(text: string) {
  try {
    return fieldsOf(JSON.parse(text));
  } catch (error) {
    throw invalid(`The file is not valid JSON: ${messageOf(error)}.`);
  }
}

function readSbom(text: string, bytes: Buffer): Component[] | undefined {
  const head = text.slice(0, 65_536).trimStart();
  if (/^(?:\{\s*["}]|\[\s*[{"\]])/.test(head)) {
    checkJson('The SBOM', isUtf8(bytes) ? bytes : Buffer.from(text), SBOM_LIMITS);
    const json = parseJson(text);
    // GitHub's API wraps the document in `sbom`, and an attestation in `predicate`.
    const document = fieldsOf(json.sbom ?? json.predicate ?? json);
    if (document.bomFormat === 'CycloneDX') return readCycloneDx(document);
    if (document.spdxVersion) return readSpdx2(document);
    if (document['@graph']) return readSpdx3(document);
    throw unsupported('JSON that is neither CycloneDX nor SPDX', INVENTORY_FORMATS);
  }
  if (head.startsWith('<') && /<(?:\w+:)?bom[\s>]/.test(head)) return readCycloneDx(bomOfXml(text));
  if (/^<(?:\?xml|rdf:)/.test(head)) throw unsupported('XML that is not CycloneDX', INVENTORY_FORMATS);
  if (/^SPDXVersion:/m.test(head)) return readSpdx2(spdxOfTags(text));
  if (/^(?:spdxVersion|bomFormat):/m.test(head)) throw unsupported('an SBOM in YAML', 'it as JSON');
  return undefined;
}

/** What a file holds, by its content. Its name counts only in telling a list from prose. */
export async function readContents(sent: NamedBytes): Promise<Contents> {
  const file = await unpacked(sent);
  if (file.bytes.length === 0) throw invalid('The file is empty.');
  const kind = kindOf(file, INVENTORY_FORMATS);
  if (kind === 'DOCX') return readOffice(file.bytes).catch(asBroken('Office'));
  if (kind === 'PDF') return { text: (await readDocument(file)).text, kind };
  if (kind === 'HTML' || kind === 'EML') throw unsupported(kind, INVENTORY_FORMATS);
  // Excel's plain "CSV" is Windows-1252.
  const decoded = decodeBuffer(file.bytes, { defaultEncoding: isUtf8(file.bytes) ? 'utf-8' : 'windows-1252' });
  const components = readSbom(decoded, file.bytes);
  if (components) return { components };
  const text = cleanText(decoded);
  if (/\.[ct]sv$/i.test(file.name)) return { text, kind: 'CSV' };
  checkTextSize(text.length);
  return { text, kind: kind === 'Markdown' ? 'document' : 'text' };
}
