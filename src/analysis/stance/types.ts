/**
 * What a report's own words do with its story: tell it, pass on what the attackers say, relay the victim's admission,
 * deny it, or touch on it among other things.
 */
export type Tone = 'account' | 'allegation' | 'confirmation' | 'denial' | 'mention';

export interface Testimony {
  tone: Tone;
  /** Most of these numbers are the same, place by place, for two texts that open in nearly the same words. */
  sketch: number[];
}
