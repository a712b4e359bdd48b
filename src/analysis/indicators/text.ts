export interface Span {
  start: number;
  end: number;
}

/** What a sticky pattern matches at a position, or the empty string. */
export function matchAt(sticky: RegExp, text: string, position: number): string {
  sticky.lastIndex = position;
  return sticky.test(text) ? text.slice(position, sticky.lastIndex) : '';
}

export function textBefore(text: string, position: number, length: number): string {
  return text.slice(Math.max(0, position - length), position);
}

/** Where the run of characters that ends at a position starts, looking back no further than `floor`. */
export function runStart(character: RegExp, text: string, position: number, floor: number): number {
  const limit = Math.max(0, floor);
  let start = position;
  while (start > limit && character.test(text.charAt(start - 1))) start--;
  return start;
}

/** A slice that drops half a surrogate pair at either end. */
export function sliceWhole(text: string, start: number, end: number): string {
  return text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
}
