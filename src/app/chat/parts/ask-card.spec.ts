import { TestBed } from '@angular/core/testing';
import type { Ask, FormField, FormValues } from '../../../protocol/task-events';
import { until } from '../../../testing/fake-server';
import { showComponent } from '../../../testing/show-component';
import type { AskPart, Choice } from '../../storage/reply-part';
import { TaskControls } from '../../tasks/engine/task-controls';
import { decodeAnswer, encodeAnswer } from '../../tasks/reply/answer-body';
import { askPartOf, closedAsk, closingOf, withAnswers } from '../../tasks/reply/asks';
import { answerWords } from './answer-words';
import { AskCard } from './ask-card';

const optionsOf = (...labels: string[]) =>
  labels.map((label) => ({ id: label.toLowerCase(), label }));

const FIELDS: FormField[] = [
  { id: 'db', label: 'Database', type: 'choice', options: optionsOf('Postgres', 'SQLite') },
  { id: 'db_custom', label: 'Other', type: 'text' },
  { id: 'checks', label: 'Checks', type: 'choices', options: optionsOf('Lint', 'Test') },
  { id: 'constructor', label: 'Copies', type: 'number', required: true },
  { id: 'notify', label: 'Notify', type: 'boolean' },
];

const askWith = (more: Partial<Ask>): AskPart =>
  askPartOf({
    type: 'ask',
    ask_id: 'a',
    title: 'Set-up',
    detail: 'The same, for older apps',
    options: optionsOf('Postgres', 'Skip'),
    ...more,
  });

describe('an ask card', () => {
  const form = askWith({ fields: FIELDS });
  const task = { serverId: 's', askStream: 'r' };
  let sent: unknown[];

  beforeEach(() => {
    sent = [];
    const answer = (_: unknown, ask: AskPart, choices: Choice[]) =>
      sent.push(encodeAnswer(ask, choices));
    TestBed.configureTestingModule({
      providers: [{ provide: TaskControls, useValue: { answer } }],
    });
  });

  const press = (host: HTMLElement, ...names: string[]) => {
    for (const name of names) {
      const controls = [...host.querySelectorAll<HTMLElement>('label, button')];
      controls.find(({ textContent }) => textContent.trim() === name)!.click();
      TestBed.tick();
    }
  };
  const type = (host: HTMLElement, selector: string, value: string) => {
    const box = host.querySelector<HTMLInputElement>(selector)!;
    box.value = value;
    box.dispatchEvent(new Event('input'));
    TestBed.tick();
  };

  it('sends a form’s values in their own types, once all that is required is there', async () => {
    const host = await showComponent(AskCard, { ask: form, task });
    press(host, 'Postgres', 'SQLite', 'Test', 'Lint', 'Answer');
    expect(sent).toEqual([]);
    type(host, '[type=number]', '0');
    type(host, '[role=radiogroup] textarea', 'in memory');
    press(host, 'Answer');
    const values = { db: 'sqlite', db_custom: 'in memory', checks: ['lint', 'test'] };
    expect(sent).toEqual([{ ask_id: 'a', values: { ...values, constructor: 0, notify: false } }]);
  });

  it('leaves out a choice that was taken back, and blank text', async () => {
    const host = await showComponent(AskCard, { ask: form, task });
    press(host, 'SQLite', 'SQLite', 'Lint', 'Lint', 'Notify');
    expect(host.querySelectorAll(':checked').length).toBe(1);
    type(host, 'textarea', ' ');
    type(host, '[type=number]', '-1.5');
    press(host, 'Answer');
    expect(sent).toEqual([{ ask_id: 'a', values: { constructor: -1.5, notify: true } }]);
  });

  it('offers the agent’s other options, and nothing twice', async () => {
    const host = await showComponent(AskCard, { ask: form, task });
    const buttons = [...host.querySelectorAll('button')].map((it) => it.textContent.trim());
    expect(buttons).toEqual(['Answer', 'Skip']);
    expect(host.textContent).not.toContain('older apps');
    press(host, 'Skip');
    expect(sent).toEqual([{ ask_id: 'a', option_id: 'skip' }]);
  });

  it('restores a half-filled form when it is drawn anew, and only for the same ask', async () => {
    const first = await showComponent(AskCard, { ask: form, task });
    press(first, 'SQLite');
    type(first, 'textarea', 'in mem');
    const again = await showComponent(AskCard, { ask: form, task });
    expect(again.querySelector('label:has(:checked)')!.textContent).toContain('SQLite');
    expect(again.querySelector('textarea')!.value).toBe('in mem');
    const other = await showComponent(AskCard, { ask: form, task: { ...task, askStream: 'next' } });
    expect(other.querySelector(':checked')).toBeNull();
  });

  it('shows a plan as markdown', async () => {
    const ask = askWith({ markdown: '1. Add **tests**' });
    const host = await showComponent(AskCard, { ask, task });
    await until(() => host.querySelector('li strong'));
    expect(host.textContent).not.toContain('older apps');
  });

  describe('whose form the server has closed', () => {
    const mine = { db: 'sqlite', db_custom: 'in memory', checks: ['lint', 'test'], notify: false };
    const closedWith = (values: FormValues): AskPart => {
      const body = JSON.stringify(encodeAnswer(form, [{ optionIds: [], values: mine }]));
      const [answered] = withAnswers([form], [{ askId: 'a', body }], decodeAnswer);
      return closedAsk(answered as AskPart, closingOf({ type: 'ask_done', ask_id: 'a', values }));
    };

    it('has the answer in the agent’s words, in whatever order it came back', () => {
      const { notify, db, db_custom } = mine;
      const ask = closedWith({ notify, checks: ['test', 'lint'], db_custom, db });
      expect(ask.lateChoices).toBeUndefined();
      expect(answerWords(ask.questions[0], ask.choices![0])).toBe(
        '\n- Database: SQLite, in memory\n- Checks: Test, Lint\n- Notify: No',
      );
    });

    it('shows the answer that won, and says that this device’s was late', async () => {
      const host = await showComponent(AskCard, { ask: closedWith({ db: 'postgres' }) });
      expect(host.querySelector('dd')!.textContent).toBe('Postgres');
      expect(host.querySelector('.notice')!.textContent).toMatch(/too late[^]*SQLite/);
    });
  });
});
