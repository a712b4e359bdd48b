import type { Section } from './run.ts';
import { alerts } from './sections/alerts.ts';
import { browser } from './sections/browser.ts';
import { commands } from './sections/commands.ts';
import { depth } from './sections/depth.ts';
import { reads, writes } from './sections/endpoints.ts';
import { exports, lookups } from './sections/exports.ts';
import { feeds } from './sections/feeds.ts';
import { filters } from './sections/filters.ts';
import { libraries } from './sections/libraries.ts';
import { modules } from './sections/modules.ts';
import { packages } from './sections/packages.ts';
import { ingest, pipeline, rules } from './sections/pipeline.ts';
import { rates } from './sections/rates.ts';
import { search } from './sections/search.ts';
import { start } from './sections/start.ts';

/** In the order in which they run. From `ingest` on, they change the store for good. */
export const SECTIONS: Record<string, Section> = {
  start,
  rates,
  depth,
  filters,
  search,
  lookups,
  exports,
  reads,
  libraries,
  browser,
  packages,
  ingest,
  pipeline,
  rules,
  alerts,
  feeds,
  modules,
  writes,
  commands,
};
