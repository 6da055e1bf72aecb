import { TestBed } from '@angular/core/testing';
import { until } from '../../../../testing/fake-server';
import { ServerProblem } from '../../../servers/rest';
import type { ToolPart } from '../../../storage/reply-part';
import { ToolBodies } from '../../../tasks/view/tool-bodies';
import { ToolBody } from './tool-body';

const COMPACT: ToolPart = {
  kind: 'tool',
  id: 't',
  title: 'npm test',
  status: 'running',
  more: true,
  diffSummary: [{ path: 'cart.ts', added: 3, removed: 1 }],
  outputTail: 'the tail',
};

describe('A tool whose body is on the server', () => {
  let fetches: { resolve(tool: ToolPart): void; reject(error: unknown): void }[];

  async function show() {
    fetches = [];
    const load = () => new Promise((resolve, reject) => fetches.push({ resolve, reject }));
    TestBed.configureTestingModule({ providers: [{ provide: ToolBodies, useValue: { load } }] });
    const { componentRef, nativeElement } = TestBed.createComponent(ToolBody);
    const host = nativeElement as HTMLElement;
    componentRef.setInput('owner', { conversationId: 'c', requestId: 'r' });
    const update = (changes: Partial<ToolPart>) =>
      componentRef.setInput('tool', { ...COMPACT, ...changes });
    const shows = (text: string) => until(() => host.textContent.includes(text));
    update({});
    await until(() => fetches.length);
    return { host, update, shows };
  }

  const whole = (output: string): ToolPart => ({ ...COMPACT, more: undefined, output });

  it('shows its summary meanwhile, and fetches once more for all the updates during a fetch', async () => {
    const { host, update, shows } = await show();
    expect(host.textContent).toMatch(/cart\.ts.*\+3 −1.*the tail.*Loading…/s);
    for (const outputTail of ['second', 'third']) {
      update({ outputTail });
      await shows(outputTail);
    }
    expect(fetches.length).toBe(1);
    fetches[0].resolve(whole('an early state'));
    await until(() => fetches.length === 2);
    fetches[1].resolve(whole('the last state'));
    await shows('the last state');
    expect(host.textContent).not.toContain('Loading…');
  });

  it('says when the server no longer has it, and offers no retry', async () => {
    const { host, shows } = await show();
    fetches[0].reject(new ServerProblem('refused_call', 'Expired', 410, true));
    await shows('no longer has the details');
    expect(host.querySelector('button')).toBeNull();
  });

  it('does not take a proxy’s 404 for that, and tries again when the network returns', async () => {
    const { host, shows } = await show();
    fetches[0].reject(new ServerProblem('not_found', 'HTTP 404', 404, false));
    await shows('HTTP 404');
    expect(host.querySelector('button')?.textContent).toContain('Retry');
    window.dispatchEvent(new Event('online'));
    await until(() => fetches.length === 2);
  });
});
