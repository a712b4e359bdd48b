import { expect, it } from 'vitest';
import { MAX_SENTENCE_LENGTH, splitSentences } from './sentences.ts';

const split = (text: string) => Array.from(splitSentences(text), (sentence) => sentence.text);

it('does not end a sentence at an abbreviation, a number or a host', () => {
  expect(split('Dr. Wren of the U.S. Navy saw v1.2 at example.com. "Why?" Nobody knew.')).toEqual([
    'Dr. Wren of the U.S. Navy saw v1.2 at example.com.',
    '"Why?"',
    'Nobody knew.',
  ]);
});

it('ends a sentence at an abbreviation when a new one clearly starts', () => {
  expect(split('It spread to the U.K. The rest were spared.')).toHaveLength(2);
});

it('joins wrapped lines but keeps headings and list items apart', () => {
  expect(split('Summary\nThe loader was first seen by the\nNavy in May.\r\n\r\n- one\n- two')).toEqual([
    'Summary',
    'The loader was first seen by the\nNavy in May.',
    '- one',
    '- two',
  ]);
});

it('gives offsets into the text', () => {
  const text = '  One here.\n\n Two there. ';
  for (const sentence of splitSentences(text)) expect(text.slice(sentence.start, sentence.end)).toBe(sentence.text);
});

it('cuts endless text into bounded pieces of whole characters, losing nothing', () => {
  const text = `a${'😀'.repeat(3000)}`;
  const pieces = split(text);
  expect(pieces.every((piece) => piece.length <= MAX_SENTENCE_LENGTH && piece.isWellFormed())).toBe(true);
  expect(pieces.join('')).toBe(text);
});
