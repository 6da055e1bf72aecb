import { TestBed } from '@angular/core/testing';
import { FakeServer, until } from '../../testing/fake-server';
import { Pipeline } from '../../testing/pipeline';
import { Discovery } from '../servers/discovery';
import { HostStatus } from '../servers/host-status';
import { Servers } from '../servers/servers';
import { SignIn } from '../servers/sign-in';
import { ServerStatus } from './server-status';

describe('ServerStatus', () => {
  let app: Pipeline;
  beforeEach(() => void (app = new Pipeline()));
  afterEach(() => app.kill());

  it('forgets a refused test once the user has signed in again', async () => {
    const real = window.fetch;
    spyOn(window, 'fetch').and.callFake(async (url, init) => {
      if (!String(url).startsWith(FakeServer.URL)) return real(url, init);
      const accepted = new Headers(init?.headers).get('authorization') === 'Bearer fresh';
      return Response.json({ error: 'No' }, { status: accepted ? 400 : 401 });
    });
    await app.boot();
    await expectAsync(TestBed.inject(Discovery).test('s')).toBeRejected();

    const route = { baseUrl: FakeServer.URL, headers: {}, allowCleartext: false };
    const offer = { name: '', protocols: ['task'], features: [] } as const;
    await TestBed.inject(SignIn).signIn(route, offer, { secret: 'fresh' }, 's');
    await TestBed.inject(HostStatus).refresh();

    expect(TestBed.inject(ServerStatus).of(TestBed.inject(Servers).get('s')!)).toBe('Signed in');
  });

  it('says that the server refuses a message', async () => {
    await app.boot();
    spyOn(window, 'fetch').and.callFake(async () => new Response('', { status: 403 }));
    const id = await app.send('Hello');
    const host = TestBed.inject(HostStatus);
    await until(() => host.state().accounts['s']?.requests[id]?.kind === 'refused');

    expect(TestBed.inject(ServerStatus).of(TestBed.inject(Servers).get('s')!)).toBe('Refused.');
  });
});
