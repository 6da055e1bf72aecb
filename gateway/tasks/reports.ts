import type { SettingValues } from '../../src/protocol/agent-options.ts';
import type { GatewayEvent } from '../store/tasks.ts';
import type { Run } from './run.ts';

type ReportEvent = Extract<GatewayEvent, { type: 'settings' | 'commands' | 'usage' }>;

/** Holds what an agent reports between turns, until the conversation has a stream to carry it. */
export class Reports {
  readonly #held = new Map<number, Map<string, ReportEvent>>();

  /** Writes a report to `run` if that is running, and otherwise keeps the last of each type. */
  send(conversationId: number, run: Run | undefined, event: ReportEvent): void {
    if (run?.running) return run.emit(event);
    const held = this.#held.get(conversationId) ?? new Map<string, ReportEvent>();
    this.#held.set(conversationId, held.set(event.type, event));
  }

  /** Writes the held reports to a run that has just started with the `chosen` settings. */
  deliver(conversationId: number, run: Run, chosen: SettingValues): void {
    for (const event of this.#held.get(conversationId)?.values() ?? []) {
      if (event.type === 'settings') {
        const settings = event.settings.map((each) => ({
          ...each,
          value: chosen[each.id] ?? each.value,
        }));
        run.emit({ ...event, settings });
      } else {
        run.emit(event);
      }
    }
    this.forget(conversationId);
  }

  forget(conversationId: number): void {
    this.#held.delete(conversationId);
  }
}
