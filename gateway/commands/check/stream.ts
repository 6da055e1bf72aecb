import { fieldsOf, type SortedEvent } from '../../../src/protocol/sse.ts';
import { TaskEvent } from '../../../src/protocol/task-events.ts';

/** The events that one connection gave, up to the task's last. */
export class Stream {
  readonly received: readonly SortedEvent[];
  /** The events that the app could read. */
  readonly events: readonly TaskEvent[];

  constructor(received: readonly SortedEvent[]) {
    this.received = received;
    this.events = received.flatMap((event) => decode(event) ?? []);
  }

  get taskId(): string | undefined {
    return this.received.find(({ type }) => type === 'ack')?.taskId;
  }

  get cursors(): string[] {
    return this.received.flatMap(({ cursor }) => cursor ?? []);
  }

  /** The deltas, joined. */
  get text(): string {
    return this.events.map((event) => (event.type === 'delta' ? event.text : '')).join('');
  }

  /** `end`, or else the code of the error. */
  get outcome(): string {
    const last = this.events.at(-1);
    return last?.type === 'error' ? (last.code ?? 'error') : 'end';
  }

  /** Whether there is any sign that the agent got the message. */
  get started(): boolean {
    return this.received.some(({ type }) => ['typing', 'delta', 'tool', 'end'].includes(type));
  }
}

export function decode({ type, data }: SortedEvent): TaskEvent | undefined {
  return TaskEvent.safeParse({ ...fieldsOf(data), type }).data;
}
