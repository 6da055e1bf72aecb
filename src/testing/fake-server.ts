/** One `POST /message` that a spec answers by hand. */
export class Attachment {
  readonly body: any;
  readonly cursor: string | null;
  readonly response: Response;
  #controller!: ReadableStreamDefaultController<Uint8Array>;

  constructor(init: RequestInit) {
    this.body = JSON.parse(init.body as string);
    this.cursor = new Headers(init.headers).get('last-event-id');
    const stream = new ReadableStream<Uint8Array>({
      start: (controller) => (this.#controller = controller),
    });
    init.signal!.addEventListener('abort', () => this.#controller.error(init.signal!.reason));
    this.response = new Response(stream, {
      headers: { 'content-type': 'text/event-stream', 'x-task-id': 'task' },
    });
  }

  send(id: number, type: string, data: object = {}): void {
    this.#controller.enqueue(
      new TextEncoder().encode(`id: ${id}\nevent: ${type}\ndata: ${JSON.stringify(data)}\n\n`),
    );
  }
}

/** A page cannot listen on a socket, so this server stands behind `fetch`. */
export class FakeServer {
  static readonly URL = 'https://server.test/';
  readonly attachments: Attachment[] = [];
  readonly cancels: string[] = [];

  constructor() {
    const real = window.fetch;
    spyOn(window, 'fetch').and.callFake(async (url, init) => {
      if (!String(url).startsWith(FakeServer.URL)) return real(url, init);
      if (String(url).endsWith('/cancel')) {
        this.cancels.push(String(url).slice(FakeServer.URL.length));
        return Response.json({ task_id: 'task', status: 'cancelled' });
      }
      this.attachments.push(new Attachment(init!));
      return this.attachments.at(-1)!.response;
    });
  }

  async nth(index: number): Promise<Attachment> {
    await until(() => this.attachments[index]);
    return this.attachments[index];
  }
}

/** Waits for a condition. The spec's own time limit bounds it. */
export async function until(condition: () => unknown): Promise<void> {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 5));
}
