import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

test('pairs a second device with no terminal, revokes it, and unpairs by signing out', async ({
  app,
  other,
  gateway,
  network,
}) => {
  const names = async () => (await gateway.get('devices')).map(({ name }: any) => name);
  const devices = app.page.getByRole('list', { name: 'Devices' }).getByRole('listitem');
  // Pairing again replaces the device.
  await app.pair(network.url, await gateway.newCode());
  await expect.poll(names).toEqual(['Chrome on Linux']);

  await app.page.getByRole('link', { name: 'Settings' }).click();
  await app.button('Rename').click();
  await expect(app.page.getByRole('textbox', { name: 'Name' })).toBeFocused();
  await app.page.keyboard.type('Desk <b>');
  await app.page.keyboard.press('Enter');
  await expect(devices).toHaveText([/Desk <b>.*This device/s]);

  await app.button('Add a device').click();
  await expect(app.text('No phone can reach this server yet')).toBeVisible();
  await other.page.goto((await app.text('#pair=').textContent())!);
  await expect(other.composer).toBeEditable();
  await app.hurry(expect(app.text('Chrome on Linux is paired.')).toBeVisible());
  await expect(devices.last()).toContainText('Last used');

  await app.button('Revoke').click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Revoke' }).click();
  await expect(devices).toHaveCount(1);
  await expect(other.text(STATUS.needsSignIn)).toBeVisible();
  await other.openServer();
  await other.page.getByRole('link', { name: 'Sign in', exact: true }).click();
  await other.signIn(
    `Open this link to pair: ${gateway.url}#pair=${await gateway.newCode('bob')}.`.toUpperCase(),
  );
  await expect(other.text('Signed in as bob')).toBeVisible();

  await app.page.getByRole('main').getByRole('link', { name: '127.0.0.1' }).click();
  await app.page.getByRole('textbox', { name: 'Name' }).fill(' ');
  await app.button('Save').click();
  await expect(app.page.getByRole('alert')).toHaveText('Give the server a name.');
  await app.button('Sign out').click();
  await app.page.getByRole('alertdialog').getByRole('button', { name: 'Sign out' }).click();
  await expect(app.page.getByRole('link', { name: 'Sign in again' })).toBeVisible();
  await expect(app.page.getByRole('main').getByRole('link', { name: 'Settings' })).toBeVisible();
  expect(await names()).toEqual([]);
});

test('says what is wrong with a link, and never opens another user’s chat for it', async ({
  app,
  gateway,
  network,
}) => {
  const { page } = app;
  await page.goto(`${network.url}#pair=${gateway.code}`);
  await expect(app.composer).toBeEditable();

  await page.goto(`${network.url}#pair=0123456789`);
  await expect(page.getByRole('alert')).toContainText(/not accepted.*Add a device.*holdfast pair/);
  await expect(app.button('Stay signed in as owner')).toBeVisible();
  await page.getByRole('link', { name: 'Enter a code or token' }).click();
  await expect(page.getByLabel('Pairing code or token')).toBeVisible();

  const hang = network.inject({ kind: 'mute' }, { on: /info/ });
  await page.goto(`${network.url}#PAIR=${(await gateway.newCode('bob')).toUpperCase()}.`);
  await app.button('Cancel').click();
  await app.button('Retry').click();
  await app.hurry(expect(page.getByRole('alert')).toContainText('did not answer in time'), 8000);
  hang.lift();
  await app.button('Retry').click();
  await expect(app.text('Signed in as bob')).toBeVisible();
});
