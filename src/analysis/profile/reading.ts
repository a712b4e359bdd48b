import type { ReportText } from '../report-text.ts';
import { markNames } from './names.ts';
import { type Prose, selectProse } from './prose.ts';
import { type Term, toTerms } from './terms.ts';

export interface Passage extends Prose {
  terms: Term[];
}

/** The parts of a report that say what it is about. Their size is bounded, whatever the report's. */
export interface Reading {
  title: Passage;
  /** The first sentences of prose, where a writer states the news. */
  lead: Passage[];
  /** Later sentences that speak of targets or attribution. */
  details: Passage[];
}

/** The title and two sentences state the news. What follows may be background on other incidents. */
export const OPENING_PASSAGES = 3;

export function readReport(report: ReportText, threatNames: readonly string[]): Reading {
  const { title, lead, details } = selectProse(report);
  const leadTokens = lead.map(({ tokens }) => tokens);
  const namesIn = markNames(leadTokens, threatNames);
  const toPassage = ({ text, tokens }: Prose): Passage => ({ text, tokens, terms: toTerms(tokens, namesIn(tokens)) });
  return { title: toPassage(title), lead: lead.map(toPassage), details: details.map(toPassage) };
}
