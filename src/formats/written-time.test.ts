import { expect, test } from 'vitest';
import { formatTime } from '../platform/time.ts';
import { readWrittenTime } from './written-time.ts';

const read = (written: string) => formatTime(readWrittenTime(written, 'published_at')).slice(0, 16);

test.each([
  '2026-03-14',
  '2026/3/14',
  '20260314',
  '14.03.2026',
  '14/03/2026',
  '3/14/2026',
  'March 14th, 2026',
  '14-Mar-26',
])('%s is that day', (written) => expect(read(written)).toBe('2026-03-14T00:00'));

test.each([
  '2026-03-14 14:30',
  '2026-03-14T15:30:00+01:00',
  'Sat, 14 Mar 2026 09:30:00 EST',
  'March 14, 2026 at 2:30 PM',
  '1773498600',
  '1773498600000',
])('%s is that minute', (written) => expect(read(written)).toBe('2026-03-14T14:30'));

test.each([
  ['01/02/2026', /published_at "01\/02\/2026".*more than one way/],
  ['30 February 2026', /not a date/],
  ['yesterday', /not a date/],
])('%s is refused', (written, message) => expect(() => read(written)).toThrow(message));
