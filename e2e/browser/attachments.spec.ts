import { randomBytes } from 'node:crypto';
import { LIMITS } from '../../src/protocol/task-api.ts';
import { MESSAGE, UPLOAD } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';
import { STATUS } from '../support/status.ts';

const FILES = [
  { name: 'photo 1.PNG', mimeType: 'image/png', buffer: randomBytes(1_500_000) },
  {
    name: '报表 #2 & 100%.csv',
    mimeType: 'application/vnd.ms-excel',
    buffer: Buffer.from('\ufeffname;total\r\nJosé;1,5\r\n', 'utf16le'),
  },
  { name: 'Makefile', mimeType: '', buffer: Buffer.from('all:\n\ttrue\n') },
];

test.describe('an agent that takes any file', () => {
  test.use({ agentKind: 'acp' });

  test('gets every byte, through an outage, a reload and a lost upload', async ({
    app,
    agent,
    network,
  }) => {
    const outage = network.down();
    await app.attach(...FILES);
    await app.send('Read these');
    await app.reload();
    for (const { name } of FILES.slice(1)) await expect(app.text(name)).toBeVisible();
    await app.hurry(expect(app.text(STATUS.notSent)).toBeVisible());

    outage.lift();
    network.inject({ kind: 'lose-answer' }, { on: UPLOAD, times: 1 });
    const slow = network.inject({ kind: 'hold' }, { on: UPLOAD });
    const began = app.hurry(expect.poll(() => slow.hits).toBeGreaterThan(0), 3000);
    await began;
    await expect(app.text(STATUS.uploading)).toBeVisible();
    slow.lift();
    const run = await app.hurry(agent.run('Read these'), 3000);
    expect(run.files.map(({ bytes }, index) => bytes.equals(FILES[index].buffer))).toEqual([
      true,
      true,
      true,
    ]);
    run.finish('Read.');
    await expect(app.replies).toHaveText(['Read.']);
    expect(agent.prompts).toEqual(['Read these']);
  });
});

test('refuses by name a file that is too large, or that the agent cannot take', async ({
  app,
  agent,
  network,
}) => {
  agent.echo();
  await app.composer.fill('Still here');
  await app.attach(
    { name: 'huge.png', mimeType: 'image/png', buffer: Buffer.alloc(LIMITS.attachmentBytes + 1) },
    { name: 'backup.zip', mimeType: 'application/zip', buffer: randomBytes(100) },
  );
  await expect(app.text(/huge\.png.*25 MB/)).toBeVisible();
  await expect(app.text(/cannot take.*backup\.zip|backup\.zip.*cannot take/)).toBeVisible();

  await app.sendButton.click();
  await app.expectSettled('Still here', 'Re: Still here');
  expect(network.requests(UPLOAD)).toEqual([]);
  expect(JSON.parse(network.requests(MESSAGE)[0].body).attachments ?? []).toEqual([]);
});
