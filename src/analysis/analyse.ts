import { findEntities } from './entities/entities.ts';
import type { FoundEntities, Hint } from './entities/types.ts';
import { extractIndicators } from './indicators/extract.ts';
import type { IgnoredValue, Indicator } from './indicators/types.ts';
import type { Knowledge } from './knowledge.ts';
import { type Signature, signatureOf } from './matching/signature.ts';
import { profileReport } from './profile/profile.ts';
import { readReport } from './profile/reading.ts';
import type { ReportProfile } from './profile/types.ts';
import type { ReportText } from './report-text.ts';
import { readTestimony } from './stance/testimony.ts';
import type { Testimony } from './stance/types.ts';

export interface AnalysisInput extends ReportText {
  hints: Hint[];
}

export interface Analysis extends FoundEntities {
  indicators: Indicator[];
  ignored: IgnoredValue[];
  profile: ReportProfile;
  testimony: Testimony;
  signature: Signature;
}

export function analyse(report: AnalysisInput, { dictionary, warningLists }: Knowledge): Analysis {
  const whole = `${report.title}\n${report.text}`;
  const { indicators, ignored } = extractIndicators(report, warningLists);
  const { entities, possibleNames } = findEntities(whole, report.hints, dictionary);
  const threats = entities.filter(({ type }) => type === 'threat-actor' || type === 'malware');
  const threatNames = threats.flatMap(({ name, mentions }) => [name, ...mentions]);
  const cves = entities.filter(({ type }) => type === 'vulnerability').length;
  const reading = readReport(report, threatNames);
  const profile = profileReport(report, { cves, indicators: indicators.length, threatNames }, reading);
  return {
    indicators,
    ignored,
    entities,
    possibleNames,
    profile,
    testimony: readTestimony(report, profile.eventType),
    signature: signatureOf(report, { reading, profile, entities, indicators }),
  };
}
