import { TestBed } from '@angular/core/testing';
import { filter, firstValueFrom, map } from 'rxjs';
import { FakeServer, until } from '../../../testing/fake-server';
import { Pipeline } from '../../../testing/pipeline';
import { Database } from '../../storage/database';
import { ChatStreamCoordinator } from './chat-stream-coordinator';
import { ChatStreamExecutor } from './chat-stream-executor';
import { MessageTooLong } from './chat-stream-launcher';
import { textOf } from '../reply/reply';
import { AppVisibility } from '../../lifecycle/app-visibility';
import { TaskControls } from './task-controls';

describe('the task pipeline', () => {
  let server: FakeServer;
  let app: Pipeline;

  const shows = (requestId: string, text: string) =>
    firstValueFrom(
      TestBed.inject(ChatStreamCoordinator)
        .watch('c')
        .pipe(
          map(({ tasks }) => tasks.find(({ stream }) => stream === requestId)),
          filter((view) => textOf(view?.parts ?? []) === text),
        ),
    );
  const settled = () =>
    until(async () => (await app.rows('SELECT * FROM pending_tasks')).length === 0);

  beforeEach(async () => {
    server = new FakeServer();
    app = new Pipeline();
    await app.boot();
  });
  afterEach(() => app.kill());

  it('stores the final text once, and writes nothing for a delta', async () => {
    const id = await app.send('Go');
    const stream = await server.nth(0);
    await until(async () => (await app.rows('SELECT task_id FROM pending_tasks'))[0].task_id);
    const write = spyOn(TestBed.inject(Database), 'write').and.callThrough();
    // Each delta is waited for, so that none shares its pull with the next.
    for (let at = 1; at <= 5; at++) {
      stream.send(at, 'delta', { text: 'x'.repeat(100) });
      await shows(id, 'x'.repeat(100 * at));
    }
    // The periodic checkpoint may fall due on a slow machine.
    expect(write.calls.count()).toBeLessThanOrEqual(1);

    // A late subscriber gets the current state.
    expect((await shows(id, 'x'.repeat(500)))?.progress).toBe('streaming');
    stream.send(501, 'end', { text: 'Final' });
    await settled();
    expect(await app.texts()).toEqual(['Go', 'Final']);
  });

  it('hands nothing to the host that it could not store', async () => {
    const submit = spyOn(app.host, 'submit');
    await expectAsync(app.send('好'.repeat(400_000))).toBeRejectedWithError(MessageTooLong);
    spyOn(TestBed.inject(Database), 'write').and.rejectWith(new Error('Disk full'));
    await expectAsync(app.send('Go')).toBeRejectedWithError('Disk full');
    expect(submit).not.toHaveBeenCalled();
  });

  it('acknowledges only what is stored', async () => {
    spyOn(console, 'error');
    await app.send('Go');
    const write = spyOn(TestBed.inject(Database), 'write').and.rejectWith(new Error('Disk full'));
    (await server.nth(0)).send(1, 'end', { text: 'Done' });
    await until(async () =>
      (await app.host.readJournal({ serverId: 's' })).entries.some(({ kind }) => kind === 'event'),
    );
    const executor = TestBed.inject(ChatStreamExecutor);
    await executor.pull('s');
    await executor.commit();
    expect(executor.saveFailed()).toBeTrue();
    expect((await app.host.getJournalHead({ serverId: 's' })).head).toBeDefined();

    write.and.callThrough();
    await executor.commit();
    expect(await app.texts()).toEqual(['Go', 'Done']);
    expect((await app.host.getJournalHead({ serverId: 's' })).head).toBeUndefined();
  });

  it('resumes with the same id from the cursor that its stored draft covers', async () => {
    const id = await app.send('Go');
    const first = await server.nth(0);
    first.send(1, 'delta', { text: 'Stored' });
    await shows(id, 'Stored');
    await TestBed.inject(ChatStreamExecutor).commit();
    first.send(2, 'delta', { text: ', shown' });
    await shows(id, 'Stored, shown');

    await app.boot();
    const second = await server.nth(1);
    expect([second.body.request_id, second.body.task_id, second.cursor]).toEqual([id, 'task', '1']);
    second.send(2, 'delta', { text: ', shown' });
    second.send(3, 'end');
    await settled();
    expect(await app.texts()).toEqual(['Go', 'Stored, shown']);
  });

  it('mends a gap by attaching again at its draft’s cursor', async () => {
    const id = await app.send('Go');
    const first = await server.nth(0);
    first.send(1, 'delta', { text: 'One' });
    await shows(id, 'One');
    await TestBed.inject(ChatStreamExecutor).run(async (work) =>
      work.fold('s', { stream: id, kind: 'gap' }),
    );
    first.send(3, 'delta', { text: ' three' });
    first.send(4, 'end');

    const second = await server.nth(1);
    expect(second.cursor).toBe('1');
    second.send(2, 'delta', { text: ' two three' });
    second.send(4, 'end');
    await settled();
    expect(await app.texts()).toEqual(['Go', 'One two three']);
  });

  it('keeps a Stop through a restart, and stores no reply', async () => {
    await app.boot(false);
    const id = await app.send('Go');
    // The page dies before the host hears of the Stop.
    const told = spyOn(app.host, 'stop').and.returnValue(new Promise(() => undefined));
    void TestBed.inject(TaskControls).stop({ serverId: 's', stream: id });
    await until(() => told.calls.any());
    await app.boot();
    await settled();
    expect([server.cancels, server.attachments]).toEqual([[`requests/${id}/cancel`], []]);
    expect(await app.rows('SELECT outcome FROM messages')).toEqual([
      { outcome: '{"kind":"stopped"}' },
    ]);
  });

  it('saves when hidden, and on return replays and checkpoints before it hands rows over', async () => {
    const id = await app.send('Go');
    const stream = await server.nth(0);
    const stored = async () =>
      (await app.rows('SELECT last_event_id AS at FROM pending_tasks'))[0].at;
    const { foreground } = TestBed.inject(AppVisibility);
    stream.send(1, 'delta', { text: 'One' });
    await shows(id, 'One');
    const commit = spyOn(TestBed.inject(ChatStreamExecutor), 'commit').and.callThrough();
    foreground.set(false);
    TestBed.tick();
    expect(commit).toHaveBeenCalled();
    await until(async () => (await stored()) === '1');

    // Android sends no hints to a hidden page.
    await app.host.removeAllListeners();
    stream.send(2, 'delta', { text: ' two' });
    await until(async () => (await app.host.getJournalHead({ serverId: 's' })).head);
    const handedOver = new Promise((resolve) =>
      spyOn(app.host, 'submit').and.callFake(async ({ request }: any) =>
        resolve([request.cursor, await stored()]),
      ),
    );
    foreground.set(true);
    expect(await handedOver).toEqual(['2', '2']);
  });
});
