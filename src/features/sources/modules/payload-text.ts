import { type Fields, fieldsOf } from '../../../formats/catalogues/fields.ts';
import { invalid, messageOf } from '../../../platform/errors.ts';
import { MEGABYTE, tooLarge } from '../../../platform/sizes.ts';
import type { Payload } from './types.ts';

const MAX_BYTES = 100 * MEGABYTE;

/** For a format that is parsed whole. */
export async function payloadText({ bytes, contentType }: Payload): Promise<string> {
  const { decodeText } = await import('../../../formats/documents/text.ts');
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > MAX_BYTES) throw tooLarge('The file', MAX_BYTES);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), contentType);
}

export function parseJsonText(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw invalid(`it is not valid JSON (${messageOf(error)}).`);
  }
}

export const parseDocument = (json: string): Fields => fieldsOf(parseJsonText(json));
