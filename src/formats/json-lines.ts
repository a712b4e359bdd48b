import { invalid } from '../platform/errors.ts';

export interface Line {
  number: number;
  /** Null for a line past the limit, which is not kept in memory. */
  text: string | null;
}

/** The lines of a UTF-8 stream that are not blank. Only a line feed ends one: JSON strings may hold other breaks. */
export async function* linesOf(bytes: AsyncIterable<Uint8Array>, maxLength: number): AsyncGenerator<Line> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let number = 1;
  let text: string | null = '';

  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw invalid(`it is not UTF-8 at or after line ${number}. Save it as UTF-8 and import it again.`);
    }
  }

  for await (const chunk of bytes) {
    for (const [index, piece] of decode(chunk).split('\n').entries()) {
      if (index > 0) {
        if (text?.trim() !== '') yield { number, text };
        number++;
        text = '';
      }
      text = text === null || text.length + piece.length > maxLength ? null : text + piece;
    }
  }
  decode();
  if (text?.trim() !== '') yield { number, text };
}
