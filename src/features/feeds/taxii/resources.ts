import { notFound } from '../../../platform/errors.ts';
import { formatTime } from '../../../platform/time.ts';
import type { Feed } from '../../../schema/feeds.ts';
import { STIX_TYPE } from '../../iocs/answers.ts';
import type { OpenFeed } from '../access.ts';
import { type Added, pageOf } from './collection.ts';
import { readFilters } from './filters.ts';

export const TAXII_TYPE = 'application/taxii+json;version=2.1';

interface Asked extends OpenFeed {
  query: Record<string, unknown>;
  objectId: string | undefined;
}

export type Resource = (asked: Asked) => Promise<{ body: object; headers?: Record<string, string> }>;

const describe = ({ id, name }: Feed) => ({
  id,
  title: name,
  can_read: true,
  can_write: false,
  media_types: [STIX_TYPE],
});

const paged =
  (field: 'objects' | 'versions', present: (row: Added) => unknown): Resource =>
  async ({ view, feed, query, objectId }) => {
    const filters = readFilters(query);
    const only = objectId === undefined ? undefined : { ids: [objectId] };
    const { rows, more } = await pageOf(view, feed, { ...filters, ...only });
    const [first, last] = [rows[0], rows.at(-1)];
    if (!first || !last) {
      if (only && (await pageOf(view, feed, { ...readFilters({}), ...only })).rows.length === 0) throw notFound();
      return { body: {} };
    }
    return {
      body: { more, next: more ? filters.next(last.added) : undefined, [field]: rows.map(present) },
      headers: {
        'X-TAXII-Date-Added-First': formatTime(first.added),
        'X-TAXII-Date-Added-Last': formatTime(last.added),
      },
    };
  };

const objects = paged('objects', ({ object }) => object);

export const COLLECTION = '/api/collections/:id';

/** By their paths below `/taxii2`. A token opens one feed, which is then the only collection. */
export const RESOURCES: Record<string, Resource> = {
  '': async ({ origin }) => ({
    body: { title: 'Watchfloor', default: `${origin}/taxii2/api/`, api_roots: [`${origin}/taxii2/api/`] },
  }),
  // The standard wants a length above zero, even where nothing can be written.
  '/api': async () => ({ body: { title: 'Watchfloor feeds', versions: [TAXII_TYPE], max_content_length: 1 } }),
  '/api/collections': async ({ feed }) => ({ body: { collections: [describe(feed)] } }),
  [COLLECTION]: async ({ feed }) => ({ body: describe(feed) }),
  [`${COLLECTION}/objects`]: objects,
  [`${COLLECTION}/objects/:objectId`]: objects,
  [`${COLLECTION}/objects/:objectId/versions`]: paged('versions', ({ version }) => version),
  [`${COLLECTION}/manifest`]: paged('objects', ({ object, added, version }) => ({
    id: object.id,
    date_added: formatTime(added),
    version,
    media_type: STIX_TYPE,
  })),
};
