import { STARTER_RECORDS } from '../formats/catalogues/starter.ts';
import type { Library } from './knowledge.ts';

/** The library of a new installation, for analysis with no store. */
export const starterLibrary = (): Library => ({
  threats: STARTER_RECORDS.flatMap(({ id, type, name, aliases, facts, catalogue }) =>
    type === 'technique'
      ? []
      : { id, type, name, aliases, malwareTypes: facts.malware_types ?? [], catalogues: [catalogue] },
  ),
  warningLists: [],
});
