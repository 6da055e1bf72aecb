import { TestBed } from '@angular/core/testing';
import { Servers } from '../app/servers/servers';
import { Database, DATABASE_NAME, sql } from '../app/storage/database';
import { STREAM_HOST } from '../app/stream-host/stream-host';
import { systemClock } from '../app/stream-host/web/clock';
import { IndexedDbFiles } from '../app/stream-host/web/files';
import { WebHost } from '../app/stream-host/web/web-host';
import { ChatStreamLauncher } from '../app/tasks/engine/chat-stream-launcher';
import { Startup } from '../app/lifecycle/startup';
import { FakeServer } from './fake-server';

jasmine.DEFAULT_TIMEOUT_INTERVAL = 60_000;

/** The real services over real SQLite and the real browser host. */
export class Pipeline {
  readonly name = `spec-${crypto.randomUUID()}`;
  host!: WebHost;

  /** Starts as a fresh page does: with what was stored, and nothing else. */
  async boot(online = true): Promise<void> {
    await this.kill();
    this.host = new WebHost(new IndexedDbFiles(), systemClock);
    this.host.setOnline(online);
    TestBed.configureTestingModule({
      providers: [
        { provide: DATABASE_NAME, useValue: this.name },
        { provide: STREAM_HOST, useValue: this.host },
      ],
    });
    await TestBed.inject(Startup).takeBackWork();
    if (TestBed.inject(Servers).all().length > 0) return;
    const offer = {
      protocol: 'task',
      protocols: ['task'],
      features: ['cancel'],
      agents: [],
    } as const;
    const account = {
      id: 's',
      baseUrl: FakeServer.URL,
      name: 'Test',
      user: '',
      allowCleartext: false,
      signedOut: false,
    };
    await TestBed.inject(Servers).save({ ...account, ...offer }, { token: 'token', headers: {} });
  }

  async kill(): Promise<void> {
    if (!this.host) return;
    // What the dying page still asks gets no answer.
    const dead = this.host;
    await TestBed.inject(Database).close();
    await dead.forget({ serverId: 's' });
    for (const method of ['readJournal', 'getJournalHead', 'acknowledge', 'submit', 'reattach']) {
      Object.assign(dead, { [method]: () => new Promise(() => undefined) });
    }
    TestBed.resetTestingModule();
  }

  send(text: string): Promise<string> {
    return TestBed.inject(ChatStreamLauncher).send({
      conversationId: 'c',
      text,
      attachments: [],
      start: { serverId: 's' },
    });
  }

  rows(query: string): Promise<any[]> {
    return TestBed.inject(Database).query(sql(query));
  }

  async texts(): Promise<string[]> {
    return (await this.rows('SELECT text FROM messages ORDER BY ordinal')).map(({ text }) => text);
  }
}
