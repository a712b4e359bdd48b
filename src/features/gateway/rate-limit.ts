import { MINUTE, type Micros } from '../../platform/time.ts';

export interface RateWindow {
  calls: number;
  endsAt: Micros;
}

/** Counts each key's calls in a minute that starts with its first call. */
export function createRateCounter() {
  const windows = new Map<string, RateWindow>();

  return function count(keyId: string, now: Micros): RateWindow {
    let window = windows.get(keyId);
    if (!window || now >= window.endsAt || now < window.endsAt - 2 * MINUTE) {
      window = { calls: 0, endsAt: now + MINUTE };
      windows.set(keyId, window);
    }
    window.calls++;
    return window;
  };
}
