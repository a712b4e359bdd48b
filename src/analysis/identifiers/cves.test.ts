import { expect, it } from 'vitest';
import { findCves, readCve } from './cves.ts';

it('finds ids in any spelling, in order of first appearance', () => {
  expect(findCves('cve-2031-20002, CVE–2030–0001 (CVE 2031 20002), CVE-2030-\n0001 and cve-2031-20002.')).toEqual([
    { id: 'CVE-2031-20002', mentions: ['cve-2031-20002', 'CVE 2031 20002'] },
    { id: 'CVE-2030-0001', mentions: ['CVE–2030–0001', 'CVE-2030-\n0001'] },
  ]);
});

it('ignores placeholders and malformed ids', () => {
  expect(findCves('CVE-2031-XXXX CVE-2031-123 CVE-1066-1234 XCVE-2031-1234 CVE-2031-123456789')).toEqual([]);
});

it('reads a typed id only when it stands alone', () => {
  expect([' cve_2031_1234 ', 'see CVE-2031-1234', ''].map(readCve)).toEqual(['CVE-2031-1234', null, null]);
});
