import { StoreUnavailable } from '../../platform/errors.ts';

const PATIENCE_MS = 2000;

/**
 * Asks the store something, and gives undefined if it fails or takes too long. Callers that overlap share one
 * question, so that probes do not pile up on a store that hangs.
 */
export function createProbe<T>(ask: () => Promise<T>, onFailure: (error: unknown) => void) {
  let underWay: Promise<T | undefined> | undefined;

  async function askOnce(): Promise<T | undefined> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new StoreUnavailable(`no answer within ${PATIENCE_MS} ms`)), PATIENCE_MS);
    });
    try {
      return await Promise.race([ask(), late]);
    } catch (error) {
      onFailure(error);
      return undefined;
    } finally {
      clearTimeout(timer);
      underWay = undefined;
    }
  }

  return (): Promise<T | undefined> => {
    underWay ??= askOnce();
    return underWay;
  };
}
