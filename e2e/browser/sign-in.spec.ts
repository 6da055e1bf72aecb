import { expect, test } from '../support/fixtures.ts';

test('an address that refuses everything signs nobody in, and says why', async ({
  visitor: app,
  gateway,
  network,
}) => {
  const answers = [
    { status: 403, body: '<h1>Forbidden</h1>' },
    { status: 403, body: { error: 'Access denied' } },
    { status: 400, body: '<h1>Bad header</h1>' },
    { status: 410, body: { error: 'Tunnel closed' } },
  ];
  const alert = app.page.getByRole('alert');
  for (const answer of answers) {
    network.inject({ kind: 'status', ...answer });
    await app.page.goto('about:blank');
    await app.enterAddress(network.url, network.url);
    // Some servers answer a missing token with 403, so that one gets as far as the token.
    if (answer.status === 403) await app.signIn(gateway.token);
    await expect(alert).toContainText(answer.status === 410 ? 'Tunnel closed' : `${answer.status}`);
    await expect(app.page).toHaveURL(/#\/connect/);
    network.heal();
  }
});

test.describe('behind a proxy that wants a header', () => {
  test.use({ proxyOptions: { requiredHeaders: { 'x-key': 'right' } } });

  test('a wrong header is refused when it is saved', async ({ visitor: app, gateway, network }) => {
    await app.enterAddress(network.url, network.url, 'X-Key: right');
    await app.signIn(gateway.token);
    await expect(app.composer).toBeEditable();
    await app.openServer();
    await app.text('Extra headers').click();
    await app.page.getByRole('textbox', { name: 'Headers' }).fill('X-Key: wrong');
    await app.button('Save').click();
    await expect(app.page.getByRole('alert')).toContainText(/Refused.*403.*headers/);
    await expect(app.text('Signed in')).toBeHidden();
  });
});
