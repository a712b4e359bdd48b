import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { invalid } from '../../platform/errors.ts';
import type { Document } from './types.ts';

/** UTF-8, unless a byte order mark, the content type or a page's own declaration says otherwise. */
export function decodeText(bytes: Buffer, contentType = ''): string {
  const transportLayerEncodingLabel = /charset="?([\w-]+)/i.exec(contentType)?.[1] ?? '';
  const text = decodeBuffer(bytes, { defaultEncoding: 'utf-8', transportLayerEncodingLabel });
  if (text.includes('\ufffd') && !isUtf8(bytes)) throw invalid('The file is not valid UTF-8. Save it as UTF-8.');
  return text;
}

export const readText = (bytes: Buffer): Document => ({ title: '', text: decodeText(bytes) });
