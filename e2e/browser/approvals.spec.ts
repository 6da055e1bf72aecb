import { MESSAGE } from '../support/faults.ts';
import { expect, test } from '../support/fixtures.ts';

test.use({ agentKind: 'acp' });

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at + 1)).join('\n');

for (const protocol of ['task', 'session']) {
  test(`an approval shows the change, the command and the options (${protocol})`, async ({
    app,
    agent,
  }) => {
    if (protocol === 'session') await app.share();
    const run = await app.begin(agent, 'Work', 'One moment.');
    const card = app.page.locator('hf-ask-card').last();

    const oldText = lines(5000, (at) => `const setting${at} = 'the value of setting ${at}';`);
    const newText = oldText.replace("'the value of setting 4990'", "'changed'");
    const edit = run.ask('Edit', { content: [{ type: 'diff', path: '/a.js', oldText, newText }] });
    await expect(card).toContainText("const setting4990 = 'changed';");
    await expect(card).not.toContainText('setting4980');
    await app.button('Allow').click();
    expect(await edit).toBe('allow');

    const command = `cat > notes <<'END'\n${lines(1500, (at) => `Line "${at}" of the notes`)}\nEND\nrm -rf build`;
    const shell = run.ask('Shell', { kind: 'execute', rawInput: { command, cwd: '/srv' } });
    await expect.poll(() => card.locator('pre').first().textContent()).toBe(command);
    await expect(card).toContainText(/\/srv.*Lines: 1504/s);
    await app.button('Deny').click();
    expect(await shell).toBe('deny');

    const deploy = run.ask('Deploy', {
      options: [
        { optionId: 'p', name: 'Production', kind: 'allow_once' },
        { optionId: 's', name: 'Staging', kind: 'allow_once' },
        { optionId: 'n', name: 'Skip', kind: 'reject_once' },
      ],
    });
    await expect(card.getByRole('button')).toHaveText(['Production', 'Staging', 'Skip']);
    await app.button('Staging').click();
    expect(await deploy).toBe('s');
    await expect(card).toContainText('Answer: Staging');

    void run.ask('Huge', { rawInput: { command: lines(200_000, (at) => `echo ${at}`) } });
    await expect(card).toContainText('too long to show whole');
    await expect(card).toContainText('echo 200000');
    await expect(app.text('too late')).toBeHidden();
  });
}

test('shows a typed answer that was given on another device, and exports it', async ({
  app,
  agent,
  network,
}) => {
  // ACP has no typed answers, so the proxy turns the chosen option into one.
  const respell = (event: string) => event.replace('"option_id":"deny"', '"text":"Use <b>8080"');
  network.inject({ kind: 'respell', respell }, { on: MESSAGE });
  const run = await app.begin(agent, 'Serve', 'One moment.');
  const answer = run.ask('Which port?');
  await app.button('Deny').click();
  await answer;
  run.finish();
  await expect(app.stopButton).toBeHidden();
  await expect(app.text('Answer: Use <b>8080')).toBeVisible();
  expect(await app.exported()).toContain('> Which port?\n\n> Answer: Use <b>8080');
});
