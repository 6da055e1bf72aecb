import { AxeBuilder } from '@axe-core/playwright';
import type { App } from '../support/app.ts';
import { expect, test } from '../support/fixtures.ts';
import { expectStored } from '../support/saves.ts';

test.use({ agentKind: 'acp', viewport: { width: 360, height: 740 } });

test.beforeEach(({ agent }) => {
  const models = Array.from({ length: 200 }, (_, at) => `model-${at}`);
  agent.settings = { mode: ['ask', 'plan', 'yolo'], model: models, thought_level: ['low', 'high'] };
  agent.commands = [
    { name: 'compact', description: 'Shorten the conversation' },
    { name: 'review', description: 'Review the changes', input: { hint: 'a branch' } },
  ];
  agent.steering = 'injected';
});

async function expectAccessible({ page }: App): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual(
    [],
  );
}

async function choose(app: App, control: 'Mode' | 'Model', name: string): Promise<void> {
  await app.button(new RegExp(`^${control}:`)).click();
  await app.page.getByRole('option', { name, exact: true }).click();
  await expect(app.button(`${control}: ${name}`)).toBeVisible();
}

test('runs each task with the settings that were shown, whoever changed them', async ({
  app,
  agent,
  network,
}) => {
  await expect(app.button('Mode: Ask')).toBeVisible();
  await expectStored(app.page, 'model-199');
  const outage = network.down();
  await app.reload();
  await choose(app, 'Mode', 'Plan');
  await app.button(/^Model:/).click();
  await app.page.getByRole('searchbox', { name: 'Filter' }).fill('150');
  await expectAccessible(app);
  await app.page.keyboard.press('Enter');
  await app.button('More settings').click();
  await app.page.getByRole('combobox', { name: /thought/i }).selectOption('high');
  await app.page.keyboard.press('Escape');
  await app.send('Plan it');
  await app.reload();
  outage.lift();
  const planning = await app.hurry(agent.run('Plan it'), 3000);
  expect(planning.settings).toEqual({ mode: 'plan', model: 'model-150', thought_level: 'high' });

  const approval = planning.session.askPlan('1. Add **tests**');
  await expect(app.replies.getByRole('listitem')).toHaveText('Add tests');
  await app.button('Allow').click();
  await approval;
  planning.session.change('mode', 'ask');
  const cost = { amount: 0.42, currency: 'USD' };
  planning.session.update({ sessionUpdate: 'usage_update', used: 50_000, size: 200_000, cost });
  planning.finish('Planned.');
  await expect(app.button('Mode: Ask')).toBeVisible();
  await expect(app.stopButton).toBeHidden();
  await app.reload();
  await expect(app.text('25%')).toBeVisible();
  await expect(app.text('$0.42')).toBeVisible();
  agent.echo();
  await app.send('Build it');
  expect((await agent.run('Build it')).settings['mode']).toBe('ask');
  await choose(app, 'Mode', 'Yolo');
  await app.send('Ship it');
  expect((await agent.run('Ship it')).settings['mode']).toBe('yolo');

  await app.page.goto(`${network.url}#/`);
  await expect(app.messages).toHaveCount(0);
  await expect(app.button('Model: Model-150')).toBeVisible();
  await expect(app.button('Mode: Ask')).toBeVisible();
  await choose(app, 'Mode', 'Yolo');
  await expectStored(app.page, '"settings":{"mode":"yolo"}');
  await app.reload();
  await expect(app.button('Mode: Yolo')).toBeVisible();
});

test('completes a command, and sends a message now or after the task', async ({ app, agent }) => {
  await app.composer.fill('/');
  await expect(app.page.getByRole('option')).toHaveText([/compact.*Shorten/, /review a branch/]);
  await expectAccessible(app);
  await app.composer.press('ArrowDown');
  await app.composer.press('Enter');
  await expect(app.composer).toHaveValue('/review ');
  await app.composer.pressSequentially('main');
  await app.composer.press('Enter');
  const run = await agent.run('/review main');
  run.say('Reading.');

  await app.composer.fill('Skip the docs');
  await app.doubleTap(app.button('Send now'));
  await expect.poll(() => run.steered).toEqual(['Skip the docs']);
  await app.send('Then merge');
  await app.composer.fill('Then tag');
  await app.button('After this').click();
  await expect(app.followUps).toHaveText([/Then merge/, /Then tag/]);
  agent.echo();
  run.finish('Fine.');
  await expect(app.replies.last()).toHaveText('Re: Then tag');
  expect(agent.prompts).toEqual(['/review main', 'Then merge', 'Then tag']);
  expect(run.steered).toEqual(['Skip the docs']);
});

test('takes a form’s answer offline, and shows it on another device', async ({
  app,
  other,
  agent,
  gateway,
  network,
}) => {
  const run = await app.begin(agent, 'Set up', 'One question.');
  const oneOf = [
    { const: 'pg', title: 'Postgres', description: 'Needs a server' },
    { const: 'lite', title: 'SQLite' },
  ];
  const answer = run.session.askForm('How should it store data?', {
    type: 'object',
    properties: {
      question_0: { type: 'string', title: 'Database', oneOf },
      question_0_custom: { type: 'string', title: 'Other' },
      copies: { type: 'number', title: 'Copies' },
    },
    required: ['copies'],
  });
  await app.page.getByRole('radio', { name: 'SQLite' }).check();
  await app.page.getByRole('textbox', { name: 'Other' }).fill('with');
  run.say('Still here.');
  await expect(app.arriving).toContainText('Still here.');
  await app.page.keyboard.type(' WAL');
  await expect(app.button('Answer')).toBeDisabled();
  await expectAccessible(app);

  const outage = network.down();
  await app.page.getByRole('spinbutton', { name: 'Copies' }).fill('2');
  await app.button('Answer').click();
  await expect(app.text('Your answer is saved')).toBeVisible();
  await app.reload();
  await expect(app.text('SQLite, with WAL')).toBeVisible();
  outage.lift();
  expect(await app.hurry(answer, 3000)).toEqual({
    action: 'accept',
    content: { question_0: 'lite', question_0_custom: 'with WAL', copies: 2 },
  });
  run.finish('Done.');

  await other.page.setViewportSize({ width: 1280, height: 720 });
  await other.pair(gateway.url, await gateway.newCode());
  await other.open('Set up');
  await expect(other.text('SQLite, with WAL')).toBeVisible();
  expect(await other.exported()).toContain('> - Database: SQLite, with WAL\n> - Copies: 2');
});
