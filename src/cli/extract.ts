import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Library } from '../analysis/knowledge.ts';
import { MAX_FILE_BYTES } from '../formats/documents/limits.ts';
import { invalid, messageOf } from '../platform/errors.ts';
import { readSettings } from '../platform/settings.ts';
import { tooLarge } from '../platform/sizes.ts';
import { SHARED } from '../platform/store/schema.ts';
import { oneLine } from '../platform/text.ts';
import { describeFindings } from './findings.ts';
import { print, withStore } from './support.ts';

const UNOPENED: Record<string, string> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'It is a folder.',
  EACCES: 'There is no permission to read it.',
};

async function bytesOf(path: string): Promise<Buffer> {
  const bytes = await buffer(createReadStream(path, { end: MAX_FILE_BYTES })).catch((error) => {
    throw invalid(UNOPENED[error.code] ?? messageOf(error));
  });
  if (bytes.length > MAX_FILE_BYTES) throw tooLarge('The file', MAX_FILE_BYTES);
  return bytes;
}

async function loadLibrary(): Promise<Library> {
  const { readLibrary } = await import('../features/library/knowledge.ts');
  const { starterLibrary } = await import('../analysis/starter.ts');
  const { storeExists } = await import('../platform/store/store.ts');
  if (!(await storeExists(readSettings(process.env)))) return starterLibrary();
  const stored = await withStore((store) => readLibrary(store.view(SHARED)));
  // A store gets the starter catalogue only when a server first runs on it.
  return stored.threats.length > 0 ? stored : { ...stored, threats: starterLibrary().threats };
}

async function extractFiles(paths: string[], _: unknown, command: Command): Promise<void> {
  const [{ readReportFile }, { analyse }, { learn }, { findingsOf }] = await Promise.all([
    import('../features/reports/files.ts'),
    import('../analysis/analyse.ts'),
    import('../analysis/knowledge.ts'),
    import('../analysis/findings.ts'),
  ]);
  const knowledge = learn(await loadLibrary());
  for (const path of paths) {
    try {
      const document = await readReportFile({ name: basename(path), bytes: await bytesOf(path) });
      const findings = {
        file: path,
        title: document.title,
        ...findingsOf(analyse({ ...document, hints: [] }, knowledge)),
      };
      print(command, findings, describeFindings(findings));
    } catch (error) {
      console.error(oneLine(`error: ${path}: ${messageOf(error)}`));
      process.exitCode = 1;
    }
  }
}

export function addExtractCommand(program: Command): void {
  program
    .command('extract <file...>')
    .description('Print the indicators and entities in PDF, DOCX, HTML, Markdown, text or EML files, with no server')
    .action(extractFiles);
}
