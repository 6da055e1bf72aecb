import type { EventSourceMessage } from 'eventsource-parser';

/** An SSE event, with the few fields that a host needs in order to journal it. */
export interface SortedEvent {
  readonly type: string;
  readonly cursor?: string;
  readonly data: string;
  /** The task's id, which only an `ack` carries. */
  readonly taskId?: string;
}

/** The fields of a JSON object, or none when the text is anything else. */
export function fieldsOf(json: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === 'object' && value ? (value as Record<string, unknown>) : {};
  } catch {
    return {};
  }
}

/** An id that a server may spell as a string or a number. */
export function idOf(value: unknown): string | undefined {
  return (typeof value === 'string' && value) || typeof value === 'number'
    ? String(value)
    : undefined;
}

/** Takes the type from `event:` or else `data.type`, and the cursor from `id:` or else `data.event_id`. */
export function sortEvent({ event, id, data }: EventSourceMessage): SortedEvent {
  const named = event === 'message' ? undefined : event;
  const fields = named && id && named !== 'ack' ? {} : fieldsOf(data);
  const type = named || (idOf(fields['type']) ?? 'message');
  const cursor = id || idOf(fields['event_id']);
  return { type, cursor, data, taskId: type === 'ack' ? idOf(fields['task_id']) : undefined };
}
