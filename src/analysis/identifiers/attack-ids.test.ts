import { expect, it } from 'vitest';
import { findTechniqueIds, techniqueTactics } from './attack-ids.ts';

it('finds ids in text and links, each once', () => {
  expect(findTechniqueIds('[T1566.001], https://example.com/techniques/T1059/001/ and T1486. T1566.001')).toEqual([
    { id: 'T1566.001', name: 'Spearphishing Attachment' },
    { id: 'T1059.001', name: 'PowerShell' },
    { id: 'T1486', name: 'Data Encrypted for Impact' },
  ]);
});

it('names an unknown id after its parent, or after itself', () => {
  expect(findTechniqueIds('Seen: T1566.099 and T1799.')).toEqual([
    { id: 'T1566.099', name: 'Phishing' },
    { id: 'T1799', name: 'T1799' },
  ]);
});

it('ignores part numbers, timestamps and versions', () => {
  expect(findTechniqueIds('Model T1059, XR-T1105, T1027-24P, 20310101T1204, T10590, T1003.5, a T1000 card')).toEqual(
    [],
  );
});

it('gives a sub-technique the tactics of its parent', () => {
  expect(techniqueTactics('T1566.001')).toEqual(['initial-access']);
});
