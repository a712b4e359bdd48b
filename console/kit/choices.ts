import { useQuery } from '@tanstack/react-query';
import { call } from './api.ts';

/** Every row of a short list, as the choices of a form. */
export const useChoices = (path: string) =>
  useQuery({
    queryKey: ['choices', path],
    async queryFn() {
      const choices: { value: string; label: string }[] = [];
      for (let query: string | null = ''; query !== null;) {
        const page: { next: string | null; results: { id: string; name: string }[] } = await call('GET', path + query);
        choices.push(...page.results.map(({ id, name }) => ({ value: id, label: name })));
        query = page.next && new URL(page.next).search;
      }
      return choices;
    },
  }).data ?? [];
