import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { SECOND } from '../../src/platform/time.ts';
import { clientFor } from '../support/client.ts';
import { invite } from '../support/console.ts';
import { mockServer, REACH_MOCKS } from '../support/mock-server.ts';
import { sharedService } from '../support/service.ts';
import { browserTest, expectAccessible, openConsole } from './support.ts';

const service = sharedService({ settings: REACH_MOCKS });

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

async function open(page: Page, name: string) {
  await page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
  await page.getByRole('heading', { name, exact: true }).waitFor();
}

async function takeSecret(page: Page) {
  const secret = await page.getByRole('dialog').locator('code').innerText();
  await press(page, 'Done');
  return secret;
}

browserTest('an admin creates a key, which works until it is revoked', async () => {
  const page = await openConsole((await invite(service, await service.account(), 'admin')).link);
  await open(page, 'Keys');
  await press(page, 'Create a key');
  await page.getByRole('textbox', { name: 'Name' }).fill('SIEM');
  await page.getByLabel('events.read', { exact: true }).waitFor();
  for (const box of await page.getByRole('dialog').getByRole('checkbox').all()) await box.uncheck();
  await press(page, 'Create');
  await page.getByText('Choose at least one scope.').waitFor();
  await page.getByLabel('iocs.read', { exact: true }).check();
  await expectAccessible(page);
  await press(page, 'Create');
  const key = clientFor(service.url, await takeSecret(page));
  await page.getByText(`svc_live_…${key.secret.slice(-4)}`).waitFor();
  expect(await page.content()).not.toContain(key.secret);
  expect([(await key.get('/iocs/')).status, (await key.get('/events/')).status]).toEqual([200, 403]);

  await press(page, 'Revoke SIEM');
  await press(page, 'Revoke');
  await page.getByText('Revoked', { exact: true }).waitFor();
  service.advance(3 * SECOND);
  expect((await key.get('/iocs/')).status).toBe(401);

  await open(page, 'Credits');
  await page.getByText('1 of 1,000,000 credits used').waitFor();
  await page.getByRole('img', { name: /^Credits used/ }).waitFor();
  await expectAccessible(page);
  await open(page, 'Audit log');
  await page.getByText('Revoked the key SIEM').waitFor();
  await expectAccessible(page);
});

browserTest('an invited member signs in, and is refused keys and users', async () => {
  const owner = await openConsole((await invite(service, await service.account())).link);
  await open(owner, 'Users');
  await expectAccessible(owner);
  await press(owner, 'Invite a user');
  await owner.getByLabel('Email').fill('member@example.com');
  await press(owner, 'Invite');
  const member = await openConsole(await takeSecret(owner));
  for (const path of ['keys', 'users']) {
    await member.goto(`${service.url}/settings/${path}`);
    await member.getByText('Only an owner or an admin may use this page.').waitFor();
    expect(await member.getByRole('main').getByRole('button').count()).toBe(0);
  }
});

browserTest('the operator creates an account, and a source for it', async () => {
  const mock = await mockServer((_, response) => response.end('{"title": "A note", "text": "Text."}'));
  const page = await openConsole((await invite(service, await service.account(), 'owner', { operator: true })).link);
  await open(page, 'Accounts');
  await expectAccessible(page);
  await press(page, 'Create an account');
  await page.getByRole('textbox', { name: 'Name' }).fill('Alder');
  await page.getByLabel("Owner's email").fill('pat@example.com');
  await press(page, 'Create');
  expect(await takeSecret(page)).toContain('/sign-in#token=');

  await open(page, 'Sources');
  await press(page, 'Add a source');
  await page.getByLabel('Address').fill(mock.url);
  await page.getByLabel('Owner').selectOption({ label: 'Private to Alder' });
  await page.getByLabel('Module').selectOption('upload');
  await press(page, 'Add and poll');
  await page.getByText('Waiting').waitFor();
  await service.enrich();
  await page.getByRole('row', { name: /Healthy.*Alder 1 / }).waitFor();
  await expectAccessible(page);
});
