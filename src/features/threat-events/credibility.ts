import { groupBy, lower } from '../../platform/collections.ts';
import {
  type Credibility,
  type Judgement,
  RELIABILITIES,
  type Reliability,
  type Verification,
} from '../../schema/vocabulary.ts';
import type { Witness } from './witnesses.ts';

export interface Assessment {
  verification: Verification;
  credibility: Credibility;
}

const isTrusted = (grade: Reliability) => grade <= 'B';
const isFair = (grade: Reliability) => grade <= 'C';

/** One grade for each publisher, its best. */
const gradesOf = (witnesses: Witness[]) =>
  [...groupBy(witnesses, ({ publisher }) => publisher).values()].map((own) =>
    own.map(({ reliability }) => reliability).reduce((a, b) => lower(RELIABILITIES, a, b)),
  );

function weigh(grades: Reliability[], isAdmitted: boolean): Credibility {
  const trusted = grades.filter(isTrusted).length;
  const fair = grades.filter(isFair).length;
  if (trusted >= 2 || (trusted === 1 && fair >= 3) || (isAdmitted && fair >= 2)) return 1;
  if (fair >= 2 || grades.includes('A') || (isAdmitted && fair === 1)) return 2;
  if (fair === 1 || grades.length >= 2) return 3;
  if (grades.includes('D')) return 4;
  return grades.includes('E') ? 5 : 6;
}

function assessEvidence(witnesses: Witness[]): Assessment {
  const telling = witnesses.filter(({ tone }) => tone === 'account' || tone === 'confirmation');
  const alleging = witnesses.filter(({ tone }) => tone === 'allegation');
  const grades = gradesOf(telling);
  const admissions = gradesOf(telling.filter(({ tone }) => tone === 'confirmation'));
  const weighed = weigh(grades, admissions.some(isFair));

  const lastAdmission = witnesses.findLastIndex(({ tone }) => tone === 'confirmation');
  const denials = gradesOf(witnesses.slice(lastAdmission + 1).filter(({ tone }) => tone === 'denial'));
  if (denials.length > 0) {
    const isRefuted = grades.length === 0 && (denials.some(isTrusted) || denials.filter(isFair).length >= 2);
    const lowered = weighed === 1 ? 3 : weighed === 5 ? 5 : 4;
    return { verification: 'disputed', credibility: isRefuted ? 5 : lowered };
  }

  // However many pass on the attackers' word, it is one voice, and never better than possibly true.
  const voices = grades.length > 0 && alleging.length > 0 ? gradesOf([...telling, ...alleging]).length : grades.length;
  const isPossible = voices > 1 || gradesOf(witnesses.filter(({ tone }) => tone !== 'denial')).some(isFair);
  return {
    verification: voices > 1 ? 'corroborated' : 'auto',
    credibility: isPossible && weighed > 3 ? 3 : weighed,
  };
}

/** How far to believe an occurrence. What a person has decided stands over the evidence. */
export function assess(witnesses: Witness[], judgement: Judgement | null): Assessment {
  const evidence = assessEvidence(witnesses);
  if (!judgement) return evidence;
  const graded = { verified: 1, disputed: evidence.credibility === 5 ? 5 : 4, rejected: 5 } as const;
  return { verification: judgement, credibility: graded[judgement] };
}
