import { fieldsOf } from '../../../formats/catalogues/fields.ts';
import { invalid } from '../../../platform/errors.ts';
import { readAdvisory } from './csaf-advisory.ts';
import { parseDocument, payloadText } from './payload-text.ts';
import type { Item, Module, Payload } from './types.ts';

/** The first line of a changes.csv, an index.txt, a hash or a signature. */
const INDEX = /^(?:\S+\.json"?(?:,.*)?|[\da-f]{64,128}(?:\s.*)?|-----BEGIN PGP SIGNATURE-----)(?:[\r\n]|$)/i;

async function* read(payload: Payload): AsyncGenerator<Item> {
  const text = (await payloadText(payload)).trim();
  const isJson = text.startsWith('{');
  const file = isJson ? parseDocument(text) : {};
  const isIndex = isJson ? file.feed || file.metadata_version : INDEX.test(text);
  if (fieldsOf(file.document).csaf_version) yield readAdvisory(file);
  else if (!isIndex) throw invalid('it is not a CSAF advisory.');
}

export const csaf: Module = {
  name: 'csaf',
  route: 'csaf',
  title: 'Security advisories',
  reportType: 'advisory',
  read,
  walk: async (upstream) => (await import('./csaf-walk.ts')).walkProvider(upstream),
};
