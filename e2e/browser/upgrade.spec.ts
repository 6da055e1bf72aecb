import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from '../support/fixtures.ts';
import { leaveOldCopy } from '../support/saves.ts';

const fixture = (name: string) => join(import.meta.dirname, '../formats', name);

test.use({ agentFlags: [[], { scope: 'test' }] });

// The first release wrote these two stores together, with conversations on both protocols.
test('carries over what version 1 stored: none doubled, none lost, and none that was deleted', async ({
  visitor: app,
  other: desk,
  gateway,
  network,
}, info) => {
  await gateway.kill();
  for (const suffix of ['-wal', '-shm'])
    rmSync(join(gateway.data, `gateway.db${suffix}`), { force: true });
  copyFileSync(fixture('gateway-v1-with-app.db'), join(gateway.data, 'gateway.db'));
  await gateway.restart();
  await desk.pair(gateway.url, gateway.code);
  await expect(desk.rows).toHaveCount(0);

  const file = info.outputPath('app.db');
  copyFileSync(fixture('app-v1-with-gateway.db'), file);
  const db = new DatabaseSync(file);
  const { id } = db.prepare('UPDATE servers SET base_url = ? RETURNING id').get(network.url)!;
  db.close();
  await app.page.goto(network.url);
  await expect(app.page.getByRole('textbox', { name: 'Server address' })).toBeVisible();
  await leaveOldCopy(app.page, readFileSync(file));
  await app.page.evaluate(
    ([key, token]) => localStorage.setItem(key, JSON.stringify({ token, headers: {} })),
    [`capacitor-storage_${id}`, gateway.token],
  );
  await app.page.goto('about:blank');
  await app.page.goto(network.url);

  const HELP = /scripted demo agent/;
  const conversations = {
    'Renamed and pinned': [
      'tools on the task protocol',
      /tests pass/,
      'fail next',
      'Unsent on the task protocol',
      HELP,
    ],
    'Session with a follow-up': [
      'Session with a follow-up',
      HELP,
      'Unsent on the session protocol',
      HELP,
    ],
    'Listed and never opened': ['Listed and never opened', HELP],
    'team on the session protocol': ['team on the session protocol', /handed this/],
  };
  for (const device of [app, desk]) {
    for (const [title, messages] of Object.entries(conversations)) {
      await device.open(title);
      await expect(device.messages).toHaveText(messages);
    }
    await expect(
      device.page.getByRole('region', { name: 'Sub-agents' }).getByRole('link'),
    ).toHaveText([/Researcher/, /Fact checker/]);
    await expect(device.row('Renamed and pinned').getByLabel('Pinned')).toBeVisible();
    await expect(device.rows).toHaveCount(4);
  }

  // The session moves over in place once its run has ended, and its next message is then a task.
  await app.open('Session with a follow-up');
  const tasksOfSession = /^GET \/conversations\/e6ec9e4d-[^/]+\/tasks/;
  await expect.poll(() => network.requests(tasksOfSession)).not.toEqual([]);
  await app.send('After the move');
  await desk.open('Session with a follow-up');
  for (const device of [app, desk])
    await expect(device.messages).toHaveText([
      ...conversations['Session with a follow-up'],
      'After the move',
      HELP,
    ]);
  expect(network.requests(/^POST \/message/).at(-1)?.body).toContain('After the move');
  expect(network.requests(/^DELETE /)).toEqual([]);
});
