import type { ReportText } from '../report-text.ts';
import { findPhrases, indexPhrases, phraseAt } from '../text/phrases.ts';
import { cutAtWord, MAX_SENTENCE_LENGTH, splitSentences } from '../text/sentences.ts';
import { isCapitalised, type Token, tokenize } from '../text/tokens.ts';
import furniture from './data/page-furniture.json' with { type: 'json' };
import { markNames } from './names.ts';
import { type Term, toTerms } from './terms.ts';

export interface Passage {
  text: string;
  tokens: Token[];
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

const LEAD_SENTENCES = 8;
const DETAIL_SENTENCES = 12;
const READ_LENGTH = 60_000;
const SHORTEST_PROSE = 6;
const LONGEST_HEADING = 20;

const BANNERS = indexPhrases([[true, furniture.banners]]);
const BYLINES = indexPhrases([[true, furniture.bylineOpenings]]);
const DETAIL_CUE = /target|victim|attribut|sponsored|-(?:linked|backed|nexus|aligned)/i;
const SENTENCE_END = /[.!?…。！？]["'”’)\]]{0,2}$/;
const DATELINE = /^(?:\p{Lu}[\p{L}.]{0,20},? ){0,4}\p{Lu}\p{Ll}{2,8}\.? \d{1,2}, \d{4}[ |–—-]{1,3}(?=\p{Lu})/u;
const MARKDOWN_LINK = /!?\[([^[\]]{0,200})\]\((?:https?:|\/)[^()\s]{0,500}\)/g;
const MARKUP = /^(?:[-*•>] )+|\*\*|`|\[(?:\.\.\.|…)\]\.{0,3}|[\u200b\ufeff\u00ad]/g;

export function readReport(report: ReportText, threatNames: readonly string[]): Reading {
  const title = tokenized(tidy(cutAtWord(report.title, MAX_SENTENCE_LENGTH)));
  const { lead, details } = selectSentences(withoutHeadline(cutAtWord(report.text, READ_LENGTH), report.title));
  const namesIn = markNames(
    lead.map(({ tokens }) => tokens),
    threatNames,
  );
  const toPassage = ({ text, tokens }: Tokenized): Passage => ({
    text,
    tokens,
    terms: toTerms(tokens, namesIn(tokens)),
  });
  return { title: toPassage(title), lead: lead.map(toPassage), details: details.map(toPassage) };
}

type Tokenized = Omit<Passage, 'terms'>;

function tokenized(text: string): Tokenized {
  return { text, tokens: tokenize(text) };
}

function selectSentences(text: string): { lead: Tokenized[]; details: Tokenized[] } {
  const lead: Tokenized[] = [];
  const details: Tokenized[] = [];
  const opening: string[] = [];
  for (const { text: written } of splitSentences(text)) {
    if (opening.length < LEAD_SENTENCES) opening.push(written);
    if (lead.length < LEAD_SENTENCES) {
      const sentence = written.includes(' ') ? tokenized(tidy(written).replace(DATELINE, '')) : null;
      if (sentence && isProse(sentence)) lead.push(sentence);
    } else if (DETAIL_CUE.test(written) && details.push(tokenized(tidy(written))) === DETAIL_SENTENCES) {
      break;
    }
  }
  // A terse note has no prose to prefer, so it is read as it stands.
  return { lead: lead.length > 0 ? lead : opening.map((written) => tokenized(tidy(written))), details };
}

/** Saved pages repeat the headline on a line of its own, where it would run into the byline. */
function withoutHeadline(text: string, title: string): string {
  return title.trim() ? `\n${text}`.replaceAll(`\n${title.trim()}\n`, '\n\n') : text;
}

function tidy(written: string): string {
  return written
    .replace(MARKDOWN_LINK, '$1')
    .replace(MARKUP, '')
    .replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, ' ')
    .trim();
}

function isProse({ text, tokens }: Tokenized): boolean {
  const words = tokens.filter((token) => token.isWord);
  if (words.length < SHORTEST_PROSE || text.startsWith('#') || text.includes(' | ')) return false;
  if (words.length < LONGEST_HEADING && !SENTENCE_END.test(text)) return false;
  const running = words.filter((word) => !isCapitalised(word) && !/\d/.test(word.key));
  if (running.length < words.length / 3) return false;
  return !phraseAt(BYLINES, tokens, 0) && findPhrases(BANNERS, tokens).length === 0;
}
