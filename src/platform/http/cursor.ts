import { createHmac, timingSafeEqual } from 'node:crypto';
import { invalid } from '../errors.ts';
import type { Position } from '../store/listing.ts';
import type { Micros } from '../time.ts';

export interface Cursor {
  /** The row that the page starts after, or ends before when going backwards. */
  after?: Position | undefined;
  backwards?: boolean;
  /** Where a sync stops. */
  watermark?: Micros | undefined;
}

/** Binds a cursor to an account, by its secret, and to one path with its filters. */
export interface CursorSeal {
  secret: string;
  walk: string;
}

const sign = ({ secret, walk }: CursorSeal, payload: string) =>
  createHmac('sha256', secret).update(`${walk}\n${payload}`).digest('base64url').slice(0, 22);

export function writeCursor(seal: CursorSeal, cursor: Cursor): string {
  const payload = Buffer.from(JSON.stringify(cursor)).toString('base64url');
  return `${payload}.${sign(seal, payload)}`;
}

export function readCursor(seal: CursorSeal, text: string): Cursor {
  const payload = text.slice(0, Math.max(0, text.indexOf('.')));
  const given = Buffer.from(text);
  const expected = Buffer.from(`${payload}.${sign(seal, payload)}`);
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw invalid('cursor is not valid for this list. Follow the next and previous links unchanged.');
  }
  return JSON.parse(Buffer.from(payload, 'base64url').toString());
}
