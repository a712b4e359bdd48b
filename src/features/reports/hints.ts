import Type from 'typebox';
import type { EntityType, Hint } from '../../analysis/entities/types.ts';
import { readCve } from '../../analysis/identifiers/cves.ts';
import { found, invalid, notFound } from '../../platform/errors.ts';
import { Fields, Maybe } from '../../platform/http/shapes.ts';
import { readId } from '../../platform/ids.ts';
import type { View } from '../../platform/store/handles.ts';
import { oneLine } from '../../platform/text.ts';
import { readEntries } from '../library/entries.ts';

const HINT_TYPES = { threat_actors: 'threat-actor', malwares: 'malware', vulnerabilities: 'vulnerability' } as const;

const Hints = Maybe(
  Type.Array(Fields({ id: Maybe(Type.String()), name: Maybe(Type.String({ maxLength: 200 })) }), {
    maxItems: 100,
    description: 'Entities to link, each by `id` or by `name`. A name that the library lacks becomes a private entry.',
  }),
);

export const HINT_FIELDS = { threat_actors: Hints, malwares: Hints, vulnerabilities: Hints };

type Hinted = Partial<Record<keyof typeof HINT_TYPES, { id?: string | null; name?: string | null }[] | null>>;

type WrittenHint = { type: EntityType; name: string } | { type: EntityType; id: string };

export function readHints(body: Hinted): WrittenHint[] {
  return Object.entries(HINT_TYPES).flatMap(([field, type]) =>
    (body[field as keyof Hinted] ?? []).map(({ id, name }, index) => {
      // A CVE's id is its name here, but callers reasonably send it as either.
      const cve = type === 'vulnerability' && id ? readCve(id) : null;
      if (id && !cve) return { type, id };
      const named = cve ?? oneLine(name ?? '');
      if (!named) throw invalid(`${field}[${index}] needs an id or a name.`);
      return { type, name: named };
    }),
  );
}

export async function resolveHints(view: View, written: WrittenHint[]): Promise<Hint[]> {
  const entities = await readEntries(
    view,
    written.flatMap((hint) => ('id' in hint ? found(readId(hint.id)) : [])),
  );
  return written.map((hint) => {
    if ('name' in hint) return hint;
    const entity = entities.get(hint.id.toLowerCase());
    if (entity?.type !== hint.type) throw notFound();
    return { type: hint.type, name: entity.name, id: entity.id };
  });
}
