import { expect, test } from 'vitest';
import { restrictingBanner } from './tlp.ts';

test.each(['TLP:AMBER+STRICT', 'TLP:AMBER + STRICT', 'TLP:AMBER-STRICT', 'TLP_AMBER_STRICT', 'tlp: amber strict'])(
  'the banner %s is strict, at the start of a line or at its end',
  (banner) => {
    expect(restrictingBanner(`${banner}\nA note.`)).toBe('TLP:AMBER+STRICT');
    expect(restrictingBanner(`Weekly note | ${banner}\nA note.`)).toBe('TLP:AMBER+STRICT');
  },
);

test('other words after AMBER do not make it strict', () => {
  expect(restrictingBanner('TLP:AMBER - strictly for members')).toBe('TLP:AMBER');
});
