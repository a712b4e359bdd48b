import { cutAtWord } from '../text/sentences.ts';
import { maskIndicators } from './mask.ts';
import { echoesTitle } from './prose.ts';
import type { Passage, Reading } from './reading.ts';
import { hasTag } from './terms.ts';

const MAX_LENGTH = 400;
const MAX_SENTENCES = 3;
/** The opening is looked for this far in, past scene-setting. */
const OPENING_CHOICES = 3;

/** Up to three of the report's own opening sentences, with no indicator value in them. */
export function describe({ title, lead }: Reading): string {
  const start = lead.slice(0, OPENING_CHOICES).findIndex((sentence) => statesTheNews(sentence, title));
  const [opening = title, ...following] = lead.slice(Math.max(0, start));
  // The others make no sense without the opening, so it alone is kept at the price of masking.
  const sentences = [maskIndicators(opening.text)];
  for (const { text } of following) {
    if (maskIndicators(text) !== text) continue;
    if (sentences.length === MAX_SENTENCES || [...sentences, text].join(' ').length > MAX_LENGTH) break;
    sentences.push(text);
  }
  const description = sentences.join(' ').toWellFormed();
  return description.length > MAX_LENGTH ? `${cutAtWord(description, MAX_LENGTH - 1)}…` : description;
}

function statesTheNews(sentence: Passage, title: Passage): boolean {
  const tellsOfAttack = sentence.terms.some((term) => hasTag(term, 'attacker') || hasTag(term, 'incident'));
  return tellsOfAttack || echoesTitle(sentence, title);
}
