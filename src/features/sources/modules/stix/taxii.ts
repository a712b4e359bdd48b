import { type Fields, fieldsOf, lineOf, objectsOf } from '../../../../formats/catalogues/fields.ts';
import { chunks, unique } from '../../../../platform/collections.ts';
import { invalid } from '../../../../platform/errors.ts';
import { MEGABYTE } from '../../../../platform/sizes.ts';
import { parseJson } from '../structured.ts';
import type { Upstream } from '../types.ts';
import { contentsOf, markingsOf, STANDARD_MARKINGS } from './objects.ts';

const ACCEPT = { accept: 'application/taxii+json;version=2.1' };
const COLLECTION = /(\/collections\/[^/]+)(?:\/objects)?\/?$/;
const POLL = { pages: 100, bytes: 30 * MEGABYTE };
const LOOKUPS = { ids: 40, requests: 2000, bytes: 100 * MEGABYTE };

type Query = Record<string, string>;

function collectionAt(upstream: Upstream, address: URL) {
  const spent = { requests: 0, bytes: 0 };
  async function page(query: Query, base = address) {
    const url = new URL(base);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const { body, headers } = await upstream.request(url.href.replaceAll('%2C', ','), ACCEPT);
    spent.requests++;
    spent.bytes += body.length;
    const envelope = fieldsOf(parseJson(body));
    if (!('objects' in envelope || 'more' in envelope) && Object.keys(envelope).length > 0) {
      throw invalid('The answer is not a TAXII envelope.');
    }
    const more = envelope.more === true;
    const last = lineOf(headers['x-taxii-date-added-last']);
    return { objects: objectsOf(envelope.objects), more, next: more ? lineOf(envelope.next) : '', last };
  }
  return { spent, page };
}

/** Adds what the objects refer to but an earlier or later poll holds, so that no report is stored in part. */
async function complete(upstream: Upstream, address: URL, objects: Fields[]): Promise<Fields[]> {
  const unfiltered = new URL(address);
  for (const name of [...address.searchParams.keys()])
    if (/^(match\[|added_after)/.test(name)) unfiltered.searchParams.delete(name);
  const { page, spent } = collectionAt(upstream, unfiltered);
  const byId = new Map(objects.map((object) => [lineOf(object.id), object]));
  const asked = new Set(STANDARD_MARKINGS.keys());
  const all = [...objects];

  let wanted = objects.flatMap((object) =>
    object.type === 'report' ? [...contentsOf(object), ...markingsOf(object)] : markingsOf(object),
  );
  while (wanted.length > 0) {
    const ids = unique(wanted).filter((id) => !asked.has(id));
    for (const id of ids) asked.add(id);
    for (const batch of chunks(
      ids.filter((id) => !byId.has(id)),
      LOOKUPS.ids,
    )) {
      let next = '';
      do {
        if (spent.requests >= LOOKUPS.requests || spent.bytes >= LOOKUPS.bytes) {
          throw invalid('The reports of the collection refer to more objects than one poll may fetch.');
        }
        const answer = await page({ 'match[id]': batch.join(','), next });
        for (const object of answer.objects.filter(({ id }) => batch.includes(lineOf(id)))) {
          byId.set(lineOf(object.id), object);
          all.push(object);
        }
        next = answer.next;
      } while (next);
    }
    wanted = ids.map((id) => byId.get(id) ?? {}).flatMap((object) => [...contentsOf(object), ...markingsOf(object)]);
  }
  return all;
}

export async function walk(upstream: Upstream): Promise<void> {
  const address = new URL(upstream.url);
  if (!COLLECTION.test(address.pathname) || /\.(json|stix2?)$/i.test(address.pathname)) {
    return upstream.take(upstream.url, await upstream.fetch(upstream.url));
  }
  address.pathname = address.pathname.replace(COLLECTION, '$1/objects/');
  const { page, spent } = collectionAt(upstream, address);
  const saved = fieldsOf(upstream.cursor);
  let query = { added_after: lineOf(saved.added_after), next: lineOf(saved.next) };
  let reached = '';
  const pages: Fields[][] = [];

  for (let more = true; more && spent.requests < POLL.pages && spent.bytes < POLL.bytes;) {
    const answer = await page(query);
    pages.push(answer.objects);
    reached = answer.last || reached;
    const following = {
      added_after: answer.next ? query.added_after : reached || query.added_after,
      next: answer.next,
    };
    more = answer.more && (following.next !== query.next || following.added_after !== query.added_after);
    query = following;
  }

  // Pages are read together, as a report and its objects may lie on different ones.
  const objects = await complete(upstream, address, pages.flat());
  await upstream.take(upstream.url, Buffer.from(JSON.stringify({ objects })));
  // A date outlives a server's paging token.
  await upstream.advance(reached ? { added_after: reached } : query);
}
