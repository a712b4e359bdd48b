import Type from 'typebox';
import { found } from '../../platform/errors.ts';
import { endpoint } from '../../platform/http/endpoint.ts';
import { PAGING } from '../../platform/http/paging.ts';
import { required, text } from '../../platform/http/parameters.ts';
import { Fields, Page } from '../../platform/http/shapes.ts';
import { MEGABYTE } from '../../platform/sizes.ts';
import { CSV_TYPE, EXPORT_FORMAT, exportOfIocs, pageOfIocs, STIX_TYPE } from './answers.ts';
import { lookUp } from './lookup.ts';
import { IOC_FILTERS, SINCE, selectionOf } from './queries.ts';
import { IocRow, LookupResult } from './shapes.ts';

const tag = 'IOCs';
const MAX_VALUE_LENGTH = 4000;

export const listIocs = endpoint({
  method: 'GET',
  path: '/iocs/',
  name: 'listIocs',
  tag,
  summary: 'List indicators, newest first',
  description: 'With `since`, the answer carries `X-Sync-Watermark`: pass it as `since` in the next run.',
  scopes: ['iocs.read'],
  query: { ...IOC_FILTERS, since: SINCE, ...PAGING },
  response: Page(IocRow),
  handle: (call) => pageOfIocs(call, selectionOf(call.query)),
});

export const lookUpIoc = endpoint({
  method: 'GET',
  path: '/iocs/lookup/',
  name: 'lookUpIoc',
  tag,
  summary: 'Look up one value',
  scopes: ['iocs.read'],
  query: {
    value: required(text(1, MAX_VALUE_LENGTH, 'In any case, defanged or not. An address also finds its ranges.')),
  },
  response: LookupResult,
  handle: async ({ view, query }) => found((await lookUp(view, [query.value]))[0]),
});

export const lookUpIocs = endpoint({
  method: 'POST',
  path: '/iocs/lookup/',
  name: 'lookUpIocs',
  tag,
  summary: 'Look up many values',
  scopes: ['iocs.read'],
  cost: 5,
  body: Fields({ values: Type.Array(Type.String({ maxLength: MAX_VALUE_LENGTH }), { maxItems: 1000 }) }),
  bodyLimit: 5 * MEGABYTE,
  response: Type.Object({ results: Type.Array(LookupResult) }),
  handle: async ({ view, body }) => ({ results: await lookUp(view, body.values) }),
});

export const exportIocs = endpoint({
  method: 'GET',
  path: '/iocs/export/',
  name: 'exportIocs',
  tag,
  summary: 'Export every indicator that the filters select',
  scopes: ['iocs.read'],
  cost: 10,
  query: { ...IOC_FILTERS, since: SINCE, format: EXPORT_FORMAT },
  produces: [CSV_TYPE, STIX_TYPE],
  download: (call) => exportOfIocs(call, selectionOf(call.query), call.query.format),
});
