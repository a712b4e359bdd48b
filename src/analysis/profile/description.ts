import { cutAtWord } from '../text/sentences.ts';
import { maskIndicators } from './mask.ts';
import type { Passage, Reading } from './reading.ts';

const MAX_LENGTH = 400;
const MAX_SENTENCES = 3;
/** The opening is looked for this far in, past banners and scene-setting. */
const OPENING_CHOICES = 5;
const TELLING_WORD_LENGTH = 4;

/** Up to three of the report's own opening sentences, with no indicator value in them. */
export function describe({ title, lead }: Reading): string {
  const sentences = lead.slice(openingIndex(title, lead)).map(({ text }) => ({ text, masked: maskIndicators(text) }));
  const [first, ...rest] = sentences;
  let description = first?.masked ?? maskIndicators(title.text);
  for (const { text } of rest.filter(({ text, masked }) => text === masked).slice(0, MAX_SENTENCES - 1)) {
    if (description.length + 1 + text.length > MAX_LENGTH) break;
    description += ` ${text}`;
  }
  const fitted = description.length > MAX_LENGTH ? `${cutAtWord(description, MAX_LENGTH - 1)}…` : description;
  return fitted.toWellFormed();
}

/** The first sentence that shares a word with the title, and so is about the story rather than the site. */
function openingIndex(title: Passage, lead: readonly Passage[]): number {
  const titleWords = new Set(title.tokens.map(({ key }) => key).filter((key) => key.length >= TELLING_WORD_LENGTH));
  const isOnTopic = ({ tokens, terms }: Passage) =>
    tokens.some(({ key }) => titleWords.has(key)) ||
    terms.some(({ tags }) => tags.includes('attacker') || tags.includes('incident'));
  return Math.max(0, lead.slice(0, OPENING_CHOICES).findIndex(isOnTopic));
}
