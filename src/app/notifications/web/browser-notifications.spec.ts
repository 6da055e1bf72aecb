import { TestBed } from '@angular/core/testing';
import { FakeServer, until } from '../../../testing/fake-server';
import { notifyFromHiddenTab } from '../../../testing/hidden-tab';
import { Pipeline } from '../../../testing/pipeline';
import { ConversationRepository } from '../../storage/conversation-repository';

describe('A hidden tab', () => {
  let app: Pipeline;
  let server: FakeServer;
  let bodies: unknown[];

  beforeEach(async () => {
    server = new FakeServer();
    app = new Pipeline();
    await app.boot();
    bodies = notifyFromHiddenTab();
  });
  afterEach(() => app.kill());

  async function runTask(type: 'end' | 'error', data: object) {
    const index = server.attachments.length;
    await app.send('Work');
    (await server.nth(index)).send(1, type, data);
    await until(async () => (await app.rows('SELECT 1 FROM pending_tasks')).length === 0);
  }

  it('announces no skipped follow-up, steered message or sub-agent’s success', async () => {
    await runTask('end', { text: 'The parent is done' });
    await runTask('error', { error: 'Skipped', code: 'skipped' });
    await runTask('end', { text: '', steered_into: 'another' });
    await TestBed.inject(ConversationRepository).update('c', { remoteParent: 'parent' });
    await runTask('end', { text: 'The child is done' });
    await runTask('error', { error: 'The child broke' });
    await until(() => bodies.includes('The child broke'));
    expect(bodies).toEqual(['The parent is done', 'The child broke']);
  });
});
