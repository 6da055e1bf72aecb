import { TestBed } from '@angular/core/testing';
import { FakeServer } from '../../testing/fake-server';
import { Pipeline } from '../../testing/pipeline';
import { SignIn } from './sign-in';

describe('Pairing that is answered with 403', () => {
  const app = new Pipeline();
  afterEach(() => app.kill());

  async function reasonAfter(body: object): Promise<unknown> {
    await app.boot();
    spyOn(window, 'fetch').and.resolveTo(Response.json(body, { status: 403 }));
    const route = { baseUrl: FakeServer.URL, headers: {}, allowCleartext: false };
    const offer = { name: '', protocols: ['task'], features: ['pair'] } as const;
    return TestBed.inject(SignIn)
      .signIn(route, offer, { code: 'code' })
      .catch(({ reason }) => reason);
  }

  it('blames the code when the gateway does', async () => {
    expect(await reasonAfter({ error: 'Wrong', code: 'bad_code' })).toBe('bad_secret');
  });

  it('does not blame the code for a proxy’s refusal', async () => {
    expect(await reasonAfter({ error: 'Access denied' })).toBe('refused_call');
  });
});
