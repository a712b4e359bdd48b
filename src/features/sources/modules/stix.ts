import type { Module } from './types.ts';

export const stix: Module = {
  name: 'stix',
  route: 'stix',
  title: 'STIX',
  async *read(payload) {
    yield* (await import('./stix/read.ts')).read(payload);
  },
  walk: async (upstream) => (await import('./stix/taxii.ts')).walk(upstream),
};
