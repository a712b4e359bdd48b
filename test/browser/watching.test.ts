import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { Webhook } from 'standardwebhooks';
import { expect } from 'vitest';
import { send } from '../support/client.ts';
import { invite } from '../support/console.ts';
import { REACH_MOCKS } from '../support/mock-server.ts';
import { receiver } from '../support/receiver.ts';
import { sharedService } from '../support/service.ts';
import { browserTest, expectAccessible, openConsole } from './support.ts';

const service = sharedService({ settings: REACH_MOCKS });

const ATTACK = {
  title: 'Eastvale Logistics hit by ransomware attack',
  text: 'Eastvale Logistics was hit by a ransomware attack, which encrypted its systems. The C2 server was 45.77.12.9.',
};

async function open(link: string) {
  const tenant = await service.account();
  const page = await openConsole((await invite(service, tenant, 'member')).link);
  await page.getByRole('link', { name: link, exact: true }).click();
  await page.getByRole('heading', { name: link, exact: true }).waitFor();
  return { tenant, page };
}

const press = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
const nameField = (page: Page) => page.getByRole('dialog').getByLabel(/^Name/);

async function takeSecret(page: Page, title: string) {
  const secret = await page.getByRole('dialog', { name: title }).locator('code').innerText();
  await press(page, 'Done');
  return secret;
}

browserTest('of an uploaded list, the suppliers that are confirmed are watched', async () => {
  const { tenant, page } = await open('Organizations');
  await tenant.ingest(ATTACK);
  await press(page, 'New organization');
  await nameField(page).fill('Harbour Foods');
  await expectAccessible(page);
  await press(page, 'Create');
  await page.getByText('Nothing touches it so far.').waitFor();

  await page.getByRole('tab', { name: 'Documents' }).click();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Choose a file' }).press('Enter'),
  ]);
  const list = 'Supplier,Criticality\nEastvale Logistics,high\nWestmoor Paper,sideways\n';
  await chooser.setFiles({ name: 'suppliers.csv', mimeType: 'text/csv', buffer: Buffer.from(list) });
  await page.getByRole('region', { name: '1 warning' }).getByText('sideways').waitFor();
  await page.getByLabel('Select Eastvale Logistics').check();
  await expectAccessible(page);
  await press(page, 'Confirm 1 selected');
  await page.getByText('Confirmed', { exact: true }).waitFor();

  await page.getByRole('tab', { name: 'Suppliers' }).click();
  await page.getByRole('button', { name: 'Edit Eastvale Logistics' }).waitFor();
  expect(await page.getByRole('tabpanel').innerText()).not.toContain('Westmoor');
  await page.getByRole('tab', { name: 'Touches it' }).click();
  await page.getByRole('link', { name: ATTACK.title }).waitFor();
});

browserTest('an organization keeps its country and sector when the lists of them cannot be read', async () => {
  const { tenant, page } = await open('Organizations');
  const { body } = await tenant.post('/organizations/', { name: 'Harbour Foods', country: 'DE', sector: 'healthcare' });
  await page.route('**/console/vocabulary/', (route) => route.abort());
  await page.goto(`${service.url}/organizations/${body.id}`);
  await press(page, 'Edit');
  await nameField(page).fill('Harbour Clinics');
  await press(page, 'Save');
  await page.getByRole('heading', { name: 'Harbour Clinics', level: 1 }).waitFor();
  expect(await tenant.all('/organizations/')).toMatchObject([{ country: 'DE', sector: 'healthcare' }]);
});

browserTest('a search is saved with all its criteria, and becomes an alert that signs its deliveries', async () => {
  const { tenant, page } = await open('Search');
  const hook = await receiver();
  await tenant.ingest(ATTACK);
  await tenant.ingest({ title: 'Phishing wave', text: 'A wave of phishing emails reached several banks.' });
  const query_tree = { not: { field: 'techniques', values: ['T1595'] } };
  await page.goto(`${service.url}/search?${new URLSearchParams({ more: JSON.stringify({ query_tree }) })}`);
  const other = page.getByRole('link', { name: 'Phishing wave' });
  await other.waitFor();
  await page.getByLabel('Words').fill('ransomware');
  await press(page, 'Search');
  await other.waitFor({ state: 'detached' });
  await expectAccessible(page);
  await press(page, 'Save search');
  await nameField(page).fill('Ransomware');
  await press(page, 'Save');
  await page.getByRole('region', { name: 'Results of Ransomware' }).getByRole('link', { name: ATTACK.title }).waitFor();
  const [saved] = await tenant.all('/searches/');
  expect(saved.criteria).toEqual({ free_text: 'ransomware', query_tree });

  await press(page, 'Make an alert');
  await page.getByRole('dialog').getByText(ATTACK.title).waitFor();
  await page.getByLabel('Webhook address').fill(hook.url);
  await press(page, 'Create alert');
  const secret = await takeSecret(page, 'Signing secret');
  await press(page, 'Send a test');
  await page.getByText('Pending').waitFor();
  await service.enrich();
  await page.getByText('Delivered').waitFor();
  await expectAccessible(page);
  expect(hook.calls.map(({ text, headers }) => new Webhook(secret).verify(text, headers))).toMatchObject([
    { type: 'alert.test' },
  ]);

  // A secret that is shown once outlasts a failure to read the page again.

  await page.route('**/api/v1/alerts/*/', (route) => route.abort());
  await press(page, 'Rotate secret');
  await press(page, 'Rotate');
  await page.getByText('The server cannot be reached.').waitFor();
  expect(await takeSecret(page, 'Signing secret')).toMatch(/^whsec_/);
  expect(await tenant.all('/alerts/')).toMatchObject([{ name: 'Ransomware', saved_search_id: saved.id }]);
});

browserTest("a package is generated and downloaded, and a feed's token opens its list", async () => {
  const { tenant, page } = await open('Packages');
  await tenant.ingest(ATTACK);
  await press(page, 'New package');
  await page.getByLabel('Techniques').uncheck();
  await press(page, 'Generate');
  await page.getByText('Generating').waitFor();
  await service.enrich();
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, /^Download Markdown/)]);
  expect(await readFile(await download.path(), 'utf8')).toContain(ATTACK.title);
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Feeds' }).click();
  await press(page, 'New feed');
  await nameField(page).fill('Edge');
  await page.getByLabel('Strictest marking').selectOption('TLP:RED');
  await page.getByText('TLP:RED lets private values out.').waitFor();
  await expectAccessible(page);
  await press(page, 'Create feed');
  const token = await takeSecret(page, 'Feed token');
  const address = await page.getByText(/list\.txt$/).innerText();
  const { text } = await send('GET', address, { headers: { authorization: `Bearer ${token}` } });
  expect(text).toBe('45.77.12.9\n');
  await press(page, 'Delete Edge');
  await press(page, 'Delete');
  await page.getByText('There are none yet.').waitFor();
});
