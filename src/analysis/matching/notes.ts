import { type Evidence, inTitle, type Subject } from './evidence.ts';

/** Two outlets that choose the same words tell of the same thing. One author, or one team, uses them for everything. */
export const haveOneAuthor = ({ card: a }: Subject, { card: b }: Subject) =>
  a.publisher === b.publisher || (a.isNote && b.isNote);

const areDisjoint = (ours: string[], theirs: string[]) =>
  ours.length > 0 && theirs.length > 0 && !ours.some((value) => theirs.includes(value));

/** Each team numbers its own incidents, so numbers are compared only with those of the same author. */
export function compareIncidentNumbers(report: Subject, members: Subject[]) {
  const ours = report.card.incidentNumbers;
  const theirs = members.flatMap((member) => (haveOneAuthor(report, member) ? member.card.incidentNumbers : []));
  return { same: ours.filter((number) => theirs.includes(number)), differ: areDisjoint(ours, theirs) };
}

/** Whether like wording is all that ties a report to these, where wording is not enough. */
export function areOnlyWordedAlike(report: Subject, members: Subject[], evidence: Evidence): boolean {
  const { victims, cves, actors, malware, indicators, linked } = evidence;
  if (linked || indicators + victims.length + cves.length > 0) return false;
  const { card } = report;
  const theirValues = members.flatMap((member) => member.card.observables);
  if (card.observables.some((value) => theirValues.includes(value))) return false;
  const haveOtherValues = areDisjoint(card.observables, theirValues);
  const isOneAuthor = members.every((member) => haveOneAuthor(report, member));
  if (haveOtherValues && isOneAuthor && card.isNote) return true;
  const shareName = card.coined.some((stem) =>
    members.some((member) => member.words.has(stem) && (inTitle(report, stem) || inTitle(member, stem))),
  );
  return (haveOtherValues || isOneAuthor) && !shareName && actors.length + malware.length === 0;
}
