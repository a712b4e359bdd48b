import type { Module } from './types.ts';

export const misp: Module = {
  name: 'misp',
  route: 'misp',
  title: 'MISP',
  async *read(payload) {
    yield* (await import('./misp/read.ts')).read(payload);
  },
  walk: async (upstream) => (await import('./misp/feed.ts')).walk(upstream),
};
