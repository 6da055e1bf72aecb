import { TestBed } from '@angular/core/testing';
import type { Setting } from '../../../../protocol/agent-options';
import { showComponent } from '../../../../testing/show-component';
import { suggestedValues, valuesToSend } from './setting-values';
import { SettingsBar } from './settings-bar';

/** The first option is the agent's default. */
function setting(category: string, ...ids: string[]): Setting {
  const options = ids.map((id) => ({ id, label: id }));
  return { id: category, name: category, category, value: ids[0], options };
}

const MODE = setting('mode', 'auto', 'default', 'plan', 'acceptEdits', 'bypassPermissions');
const MODEL = setting('model', 'small', 'large');
const EFFORT = setting('thought_level', 'low', 'high');
const OFFERED = [MODE, MODEL, EFFORT];

describe('the settings of a message', () => {
  it('name the mode and the model that are shown, even if they are only remembered defaults', () => {
    expect(valuesToSend(OFFERED, {})).toEqual({ mode: 'auto', model: 'small' });
    expect(valuesToSend(OFFERED, { mode: 'plan', thought_level: 'low' })).toEqual({
      mode: 'plan',
      model: 'small',
      thought_level: 'low',
    });
  });

  it('keep a chosen mode that is no longer offered, so that no other runs in its place', () => {
    expect(valuesToSend([MODE], { mode: 'review' })).toEqual({ mode: 'review' });
    expect(valuesToSend([], { mode: 'plan' })).toEqual({ mode: 'plan' });
  });

  it('leave out a setting that has gone, and a default that cannot be chosen', () => {
    const model = { ...MODEL, value: 'unlisted' };
    expect(valuesToSend([MODE, model], { thought_level: 'high' })).toEqual({ mode: 'auto' });
  });
});

describe('the suggestion for a new chat', () => {
  it('is what was chosen last, if the agent still offers it', () => {
    const last = { mode: 'plan', model: 'large', thought_level: 'high' };
    expect(suggestedValues(OFFERED, last)).toEqual(last);
    expect(suggestedValues(OFFERED, { model: 'retired', other: 'on' })).toEqual({});
  });

  it('is a mode that asks, in place of one that may skip approvals', () => {
    for (const mode of ['acceptEdits', 'bypassPermissions'])
      expect(suggestedValues(OFFERED, { mode })).toEqual({ mode: 'default' });
    const unknown = [setting('mode', 'careful', 'turbo'), setting('sandbox', 'on', 'off')];
    expect(suggestedValues(unknown, { mode: 'turbo', sandbox: 'off' })).toEqual({});
  });
});

describe('the settings bar', () => {
  const models = Array.from({ length: 200 }, (_, at) => `a-vendor/a-long-model-name-${at}`);
  const settings = [MODE, { ...setting('model', ...models), value: models[150] }, EFFORT];

  it('fits a small phone on one line', async () => {
    const host = await showComponent(SettingsBar, { settings });
    const boxes = [...host.querySelectorAll('button')].map((it) => it.getBoundingClientRect());
    expect(boxes.length).toBe(3);
    expect(Math.max(...boxes.map(({ top }) => top))).toBeLessThan(boxes[0].bottom);
    expect(host.scrollWidth).toBe(host.clientWidth);
  });

  it('opens 200 models at the chosen one, and finds another by words and keys', async () => {
    const fixture = TestBed.createComponent(SettingsBar);
    const chosen: unknown[] = [];
    fixture.componentRef.setInput('settings', settings);
    fixture.componentInstance.chosen.subscribe((values) => chosen.push(values));
    await fixture.whenStable();
    const host = fixture.nativeElement as HTMLElement;
    const button = host.querySelector<HTMLElement>('[aria-label^="Model"]')!;
    button.click();
    await fixture.whenStable();
    const list = host.querySelector('[role=listbox]')!;
    expect(list.querySelector('[aria-selected=true]')!.textContent).toContain('name-150');
    expect(list.scrollTop).toBeGreaterThan(0);

    const search = host.querySelector('input')!;
    search.value = '19 VENDOR';
    search.dispatchEvent(new Event('input'));
    await fixture.whenStable();
    expect(list.children.length).toBe(12);
    for (const key of ['ArrowUp', 'Enter'])
      search.dispatchEvent(new KeyboardEvent('keydown', { key }));
    await fixture.whenStable();
    expect(chosen).toEqual([{ model: models[199] }]);
    expect(host.querySelector('[role=listbox]')).toBeNull();
    expect(document.activeElement).toBe(button);
  });
});
