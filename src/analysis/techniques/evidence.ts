import { splitSentences } from '../text/sentences.ts';
import { type Cue, findCues } from './cues.ts';
import words from './data/words.json' with { type: 'json' };
import { type SentenceWeights, sentenceScorer } from './sentence-model.ts';
import { stemOf, stemsOf } from './stems.ts';

/** What a report's sentences say of one parent technique. */
export interface Evidence {
  /** The number of sentences that hold each cue. */
  cues: Map<Cue, number>;
  /** The sentence model's highest probability: in any sentence, and in one that holds a cue. */
  best: number;
  bestCued: number;
  /** The sum of its probabilities. */
  total: number;
}

const ADVICE = new RegExp(words.advice.join('|'));
const DENIAL = new RegExp(words.denial, 'g');
const THREAT_WORDS = new Set(words.threats.split(' ').map(stemOf));
/** Log-odds below this add nothing worth the time. */
const FAINT = -3;
const LIKELY = 0.5;
const NEARLY_SURE = 0.9;

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** The stems of each sentence that tells what happened, without what did not happen or what a defender should do. */
function* statementsOf(text: string): Generator<string[]> {
  for (const sentence of splitSentences(text)) {
    const lower = sentence.text.toLowerCase();
    if (!ADVICE.test(lower)) yield stemsOf(lower.replace(DENIAL, ' '));
  }
}

/** The reader gives evidence by parent id, and only for techniques that some one sentence supports. */
export function evidenceReader(techniques: Record<string, SentenceWeights>): (text: string) => Map<string, Evidence> {
  const ids = Object.keys(techniques);
  const numbers = new Map(ids.map((id, number) => [id, number]));
  const scoreSentence = sentenceScorer(Object.values(techniques));
  return (text) => {
    const found = new Map<string, Evidence>();
    let isAboutThreats = false;
    const evidenceOf = (id: string): Evidence => {
      const evidence = found.get(id) ?? { cues: new Map(), best: 0, bestCued: 0, total: 0 };
      found.set(id, evidence);
      return evidence;
    };
    for (const stems of statementsOf(text)) {
      if (stems.length === 0) continue;
      isAboutThreats ||= stems.some((stem) => THREAT_WORDS.has(stem));
      const scores = scoreSentence(stems);
      for (let number = 0; number < scores.length; number += 1) {
        const score = scores[number] ?? FAINT;
        if (score <= FAINT) continue;
        const evidence = evidenceOf(ids[number] ?? '');
        evidence.best = Math.max(evidence.best, sigmoid(score));
        evidence.total += sigmoid(score);
      }
      for (const cue of findCues(stems)) {
        isAboutThreats ||= cue.strength === 'decisive';
        const evidence = evidenceOf(cue.parent);
        evidence.cues.set(cue, (evidence.cues.get(cue) ?? 0) + 1);
        evidence.bestCued = Math.max(evidence.bestCued, sigmoid(scores[numbers.get(cue.parent) ?? -1] ?? FAINT));
      }
    }
    // Office workers also delete files and take screenshots.
    return new Map(isAboutThreats ? [...found].filter(([, evidence]) => isSupported(evidence)) : []);
  };
}

/** The cues that can count alone. */
export const firmCues = ({ cues }: Evidence): Cue[] => [...cues.keys()].filter(({ strength }) => strength !== 'loose');

function isSupported(evidence: Evidence): boolean {
  return firmCues(evidence).length > 0 || evidence.bestCued >= LIKELY || evidence.best >= NEARLY_SURE;
}
