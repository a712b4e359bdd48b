import { expect, test } from 'vitest';
import { readTestimony } from './testimony.ts';

test.each([
  ['Halvard denies it was breached', 'denial'],
  ["Halvard finds no evidence of a breach after gang's claim", 'denial'],
  ['Halvard says its systems were not hacked', 'denial'],
  ['Halvard confirms there was no breach', 'denial'],
  ['Halvard hit by ransomware, with no evidence that customer data was compromised', 'account'],
  ['Suspect denies involvement in Halvard hack', 'account'],
  ['Halvard would neither confirm nor deny a breach', 'account'],
  ['Access denied: Halvard shuts its portal', 'account'],
  ['Ransomware gang claims attack on Halvard', 'allegation'],
  ['Halvard listed on leak site, has not confirmed a breach', 'allegation'],
  ['Halvard has confirmed that it is investigating a potential cybersecurity incident', 'allegation'],
  ['Halvard probes possible data breach', 'allegation'],
  ['Halvard confirms it is investigating a ransomware attack', 'confirmation'],
  ['Halvard confirms breach, probing possible data theft', 'confirmation'],
  ['Halvard confirms data breach after hackers claim theft', 'confirmation'],
  ['Halvard admits breach after denying the hack for weeks', 'confirmation'],
])('"%s" reads as %s', (title, tone) => {
  expect(readTestimony({ title, text: '' }, 'data-breach').tone).toBe(tone);
});
