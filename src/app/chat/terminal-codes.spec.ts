import { TestBed } from '@angular/core/testing';
import { FakeServer, until } from '../../testing/fake-server';
import { notifyFromHiddenTab } from '../../testing/hidden-tab';
import { Pipeline } from '../../testing/pipeline';
import { Dialogs } from '../common/dialogs';
import { Sharing } from '../common/sharing';
import { toMarkdown } from '../conversations/export/to-markdown';
import { MessageRepository } from '../storage/message-repository';
import { MessageActions } from './message-actions';

const COLOURED = '\x1b[31m2 failed\x1b[0m';

describe('A reply with terminal colours', () => {
  let app: Pipeline;
  let server: FakeServer;

  beforeEach(() => {
    server = new FakeServer();
    app = new Pipeline();
    return app.boot();
  });
  afterEach(() => app.kill());

  async function reply() {
    await app.send('Run the tests');
    const stream = await server.nth(0);
    stream.send(1, 'tool', { tool_id: 't', title: COLOURED, status: 'done' });
    stream.send(2, 'delta', { text: COLOURED });
    stream.send(3, 'end', { text: COLOURED });
    await until(async () => (await app.texts()).length === 2);
    return TestBed.inject(MessageRepository).from('c');
  }

  it('is exported without their codes', async () => {
    expect(toMarkdown('Tests', await reply())).toContain('**2 failed**\n\n2 failed\n');
  });

  it('is shared without their codes', async () => {
    const share = spyOn(Object.assign(TestBed.inject(Sharing), { canShare: true }), 'share');
    const choose = spyOn(TestBed.inject(Dialogs), 'choose');
    await TestBed.inject(MessageActions).showMenu((await reply())[1]);
    const [actions] = choose.calls.mostRecent().args;
    actions.find(({ text }) => text === 'Share')!.run();
    expect(share).toHaveBeenCalledOnceWith('2 failed');
  });

  it('is notified without their codes', async () => {
    const bodies = notifyFromHiddenTab();
    await reply();
    await until(() => bodies.length);
    expect(bodies).toEqual(['2 failed']);
  });
});
