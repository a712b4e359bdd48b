import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { invalid } from '../../platform/errors.ts';
import type { Document } from './types.ts';

/** UTF-8, unless a byte order mark or a page's own declaration says otherwise. */
export function decodeText(bytes: Buffer): string {
  const text = decodeBuffer(bytes, { defaultEncoding: 'utf-8' });
  if (text.includes('\ufffd') && !isUtf8(bytes)) throw invalid('The file is not valid UTF-8. Save it as UTF-8.');
  return text;
}

export const readText = (bytes: Buffer): Document => ({ title: '', text: decodeText(bytes) });
