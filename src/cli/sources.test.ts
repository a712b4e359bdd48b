import { expect, onTestFinished, test } from 'vitest';
import { attackObject, bundle } from '../../test/support/catalogues.ts';
import { watchfloor } from '../../test/support/command.ts';
import { mockServer, REACH_MOCKS } from '../../test/support/mock-server.ts';
import { emptyStore } from '../../test/support/stores.ts';

// No server may run on this store, as it would poll the real addresses.
test('the starter set is added once, syncs the library, and leaves a disabled source disabled', async () => {
  const store = await emptyStore();
  onTestFinished(store.remove);
  const mirror = await mockServer((_, response) =>
    response.end(JSON.stringify(bundle(attackObject('G9001', 'Zarn Heron')))),
  );
  const env = {
    ...store.env,
    ...REACH_MOCKS,
    WATCHFLOOR_LIBRARY_MIRROR: mirror.url,
    https_proxy: mirror.url,
    no_proxy: '127.0.0.1',
  };
  const sources = async (...args: string[]) => JSON.parse((await watchfloor(env, 'sources', ...args, '--json')).stdout);

  const first = await sources('enable', '--starter');
  expect(first.actors).toBeGreaterThan(0);
  const listed = await sources('list');
  expect(listed).toHaveLength(first.sources_added);
  expect(new Set(listed.map(({ module }) => module))).toEqual(new Set(['rss', 'kev', 'ransomware.leaks']));
  expect(JSON.stringify(listed)).not.toMatch(/ransomware\.live|abuse\.ch/);

  await sources('disable', listed[0].id);
  expect(await sources('enable', '--starter')).toMatchObject({ sources_added: 0, changed: 0 });
  expect(await sources('list')).toEqual([{ ...listed[0], enabled: false, next_poll_at: null }, ...listed.slice(1)]);
  expect((await watchfloor(env, 'sources', 'enable')).stderr).toContain("either a source's id or --starter");
});
