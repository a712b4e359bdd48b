import type { Module } from './types.ts';

export const iocList: Module = {
  name: 'ioc-list',
  route: 'ioc-list',
  title: 'Indicator lists',
  async *read({ bytes }) {
    const { readList } = await import('./list-reader.ts');
    yield* readList(bytes);
  },
};
