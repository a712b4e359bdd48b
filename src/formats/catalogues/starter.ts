import type { CatalogueRecord } from './types.ts';

export const STARTER_RECORDS: CatalogueRecord[] = [];
