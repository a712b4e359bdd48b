import type { Module } from './types.ts';

export const iocList: Module = {
  name: 'ioc-list',
  route: 'ioc-list',
  title: 'Indicator lists',
  async *read(payload) {
    const { readList } = await import('./list-reader.ts');
    yield* readList(payload);
  },
};
