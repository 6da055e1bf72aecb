import { TestBed } from '@angular/core/testing';
import { CommandMenu } from './command-menu';
import { commandsMatching } from './slash-commands';

const COMMANDS = [
  { name: 'security-review' },
  { name: 'review-all' },
  { name: 'review', hint: 'a branch' },
  { name: 'compact' },
  { name: 'compact' },
];

describe('slash commands', () => {
  const namesFor = (text: string) => commandsMatching(COMMANDS, text).map(({ name }) => name);

  it('are offered once each, the closest first', () => {
    expect(namesFor('/').length).toBe(4);
    expect(namesFor('/Review')).toEqual(['review', 'review-all', 'security-review']);
  });

  it('are not offered for a path, for arguments, or in the middle of a message', () => {
    expect(['/etc/hosts', '/review ', 'see /review', ''].flatMap(namesFor)).toEqual([]);
  });

  /** Presses keys over some text, and tells which of them the menu took. */
  async function press(text: string, ...keys: string[]) {
    const fixture = TestBed.createComponent(CommandMenu);
    fixture.componentRef.setInput('commands', COMMANDS);
    fixture.componentRef.setInput('text', text);
    let completed: string | undefined;
    fixture.componentInstance.completed.subscribe((each) => (completed = each));
    const taken: string[] = [];
    for (const key of keys) {
      await fixture.whenStable();
      const event = new KeyboardEvent('keydown', { key, cancelable: true });
      fixture.componentInstance.suggestions()?.onKey(event);
      if (event.defaultPrevented) taken.push(key);
    }
    return { completed, taken };
  }

  it('are picked with the arrows, and Enter or Tab', async () => {
    expect(await press('/rev', 'x', 'ArrowDown', 'Enter')).toEqual({
      completed: '/review ',
      taken: ['ArrowDown', 'Enter'],
    });
    expect((await press('/c', 'Tab')).completed).toBe('/compact ');
  });

  it('leave Enter alone after Escape, and when the name is whole', async () => {
    expect((await press('/rev', 'Escape', 'Enter')).taken).toEqual(['Escape']);
    expect((await press('/compact', 'Enter')).taken).toEqual([]);
  });
});
