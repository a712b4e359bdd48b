import { createInflate } from 'node:zlib';
import { getDocumentProxy } from 'unpdf';
import { invalid } from '../../platform/errors.ts';
import { checkTextSize, checkUnpackedSize } from './limits.ts';
import { headlineOf, linesOf, type PageLine, textOf, withoutRunningLines } from './pdf-layout.ts';
import type { Document } from './types.ts';

/** What a program writes as the title when the author gave none. */
const NO_TITLE = /^(?:untitled|microsoft word - |powerpoint presentation|about:blank)|\.(?:docx?|pdf|indd)$/i;

/** The parser unpacks into buffers, which a thread's memory limit does not count. It never unpacks pictures. */
async function checkStreams(bytes: Buffer): Promise<void> {
  const file = bytes.toString('latin1');
  let unpacked = 0;
  for (const { 0: keyword, index } of file.matchAll(/(?<!end)stream\r?\n?(?=[\x28\x38\x48\x58\x68\x78])/g)) {
    const dictionary = file.slice(Math.max(0, index - 1000), index).split(' obj');
    if (/\/Subtype\s*\/Image/.test(dictionary.at(-1) ?? '')) continue;
    const inflate = createInflate({ chunkSize: 256 * 1024 }).end(bytes.subarray(index + keyword.length));
    try {
      for await (const chunk of inflate) {
        unpacked += chunk.length;
        checkUnpackedSize(unpacked);
      }
    } catch (error) {
      // A stream that is packed in another way, or not at all, is the parser's to judge.
      if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    }
  }
}

export async function readPdf(bytes: Buffer): Promise<Document> {
  await checkStreams(bytes);
  // Without `stopAtErrors`, a damaged page would be read in part, and nobody told.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, stopAtErrors: true }).catch((error) => {
    if (error.name !== 'PasswordException') throw error;
    throw invalid('The PDF is encrypted. Send a copy without its password.');
  });
  try {
    const pages: PageLine[][] = [];
    let size = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const runs = (await page.getTextContent()).items.flatMap((item) => {
        if (!('str' in item)) return [];
        // Measured along the text's own direction, since a wide table is often turned on its side.
        const [a, b, , , e, f] = item.transform;
        const scale = Math.hypot(a, b) || 1;
        const [x, y] = [(e * a + f * b) / scale, (f * a - e * b) / scale];
        return { text: item.str, x, y, width: item.width, size: item.height || scale };
      });
      const lines = linesOf(runs);
      pages.push(lines);
      size += textOf(lines).length;
      checkTextSize(size);
      page.cleanup();
    }
    if (size === 0) throw invalid('The PDF holds no text: it is scanned or blank. Run OCR on it first.');
    const { Title = '' } = (await pdf.getMetadata()).info as { Title?: string };
    return {
      title: Title.trim() && !NO_TITLE.test(Title) ? Title : headlineOf(pages[0] ?? []),
      text: withoutRunningLines(pages)
        .map((lines, index) => textOf(lines) || `[Page ${index + 1} holds no text; it may be scanned.]`)
        .join('\n'),
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}
