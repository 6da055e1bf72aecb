import { EVENTS, MESSAGE } from '../support/faults.ts';
import { expect, expectAtRest, notice, test } from './fixtures.ts';

test.use({ agentFlags: [[], { scope: 'test' }] });

test('follows a task from another device, and its sub-agents, with the page frozen', async ({
  phone,
  gateway,
  network,
}) => {
  // The demo's `tools` waits for an approval, which keeps `team` queued until the page is frozen.
  const conversation_id = 'elsewhere';
  for (const text of ['tools', 'team'])
    await gateway.post('message', { request_id: text, text, conversation_id });
  await phone.app.open('tools');
  await expect(phone.app.followUps).toContainText('team');
  await expect.poll(() => phone.host.service?.status).toBe('ASKING');
  await phone.background();
  await gateway.post('requests/tools/cancel', {});

  expect(await notice(phone, 2)).toMatchObject({
    outcome: 'FINISHED',
    preview: expect.stringContaining('handed this to a scripted researcher'),
  });
  await expectAtRest(phone);
  expect(phone.host.notices.map(({ outcome }) => outcome)).toEqual(['STOPPED', 'FINISHED']);
  expect(network.requests(EVENTS)).toHaveLength(4);
  expect(network.requests(MESSAGE)).toEqual([]);

  network.down();
  await phone.foreground();
  const { page } = phone.app;
  await page.getByRole('region', { name: 'Sub-agents' }).getByText('Fact checker').click();
  await phone.app.expectSettled('check', 'The scripted facts hold.');
  await expect(page.getByRole('link', { name: 'Running' })).toHaveCount(0);
});
