import { Pacer } from '../pacer.ts';
import type { Store } from '../store/store.ts';
import { errorEnding, parseEvent } from '../store/tasks.ts';
import type { EventLog } from './event-log.ts';

export const INTERRUPTED = 'The server stopped while this task was running';

/** Fails the tasks that the previous process had started. Each keeps its text, and withdraws its asks. */
export async function failInterrupted(
  { tasks, events, changes }: Store,
  eventLog: EventLog,
): Promise<void> {
  const pacer = new Pacer();
  for (const task of tasks.unfinished().filter(({ status }) => status === 'running')) {
    let text = '';
    const openAsks = new Set<string>();
    for (const stored of events.after(task, 0)) {
      const event = parseEvent(stored);
      if (event.type === 'delta') text += event.text;
      else if (event.type === 'ask') openAsks.add(event.ask_id);
      else if (event.type === 'ask_done') openAsks.delete(event.ask_id);
      await pacer.pause();
    }
    eventLog.commit((write) => {
      for (const ask_id of openAsks) write(task, { type: 'ask_done', ask_id, withdrawn: true });
      if (changes.of(task)) write(task, { type: 'changes', summary: { state: 'pending' } });
      write(task, errorEnding(task, 'interrupted', INTERRUPTED, text));
    });
  }
}
