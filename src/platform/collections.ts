export const unique = <T>(items: Iterable<T>) => [...new Set(items)];

/** Keeps the first item of each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

export type NonEmpty<T> = [T, ...T[]];

export const isNonEmpty = <T>(items: T[]): items is NonEmpty<T> => items.length > 0;

/** `Map.groupBy`, with a type that says that no group is empty. */
export const groupBy = <T, K>(items: Iterable<T>, keyOf: (item: T) => K) =>
  Map.groupBy(items, keyOf) as Map<K, NonEmpty<T>>;

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** Of two values, the one that stands later in a scale. */
export const higher = <T>(scale: readonly T[], a: T, b: T) => (scale.indexOf(b) > scale.indexOf(a) ? b : a);

export const lower = <T>(scale: readonly T[], a: T, b: T) => (scale.indexOf(b) < scale.indexOf(a) ? b : a);

/** Computes the value when it is first asked for. */
export function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
