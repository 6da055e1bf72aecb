import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { AttemptError } from '../http/failure';

/** The largest event that a host reads. It is counted in characters here, and in bytes on Android. */
export const FRAME_CHARS = 16 * 1024 * 1024;

export interface StreamListener {
  /** Anything arrived, if only a heartbeat. */
  onBytes(): void;
  onEvent(event: EventSourceMessage): void;
}

/** Reads Server-Sent Events until the stream closes. An unfinished last event is dropped. */
export async function readEvents(
  body: ReadableStream<BufferSource>,
  listener: StreamListener,
): Promise<void> {
  // A block with an id and no data is not an event, but it still moves the cursor.
  let loneId: string | undefined;
  const passId = (next?: string): void => {
    if (loneId) listener.onEvent({ id: loneId, data: '' });
    loneId = next;
  };
  const parser = createParser({
    maxBufferSize: FRAME_CHARS,
    onId: passId,
    onEvent(event) {
      if (event.id === loneId) loneId = undefined;
      passId();
      listener.onEvent(event);
    },
    onError({ type }) {
      if (type !== 'max-buffer-size-exceeded') return;
      throw new AttemptError({ kind: 'rejected', code: 'too_large', error: '' });
    },
  });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    listener.onBytes();
    parser.feed(read.value);
    passId();
  }
}
