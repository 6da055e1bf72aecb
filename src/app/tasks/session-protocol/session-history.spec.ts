import { listOf } from '../../../protocol/lenient';
import { SessionMessage } from '../../../protocol/session-api';
import { decodeSessionEvent } from '../../../protocol/session-events';
import { foldSessionEvent } from './fold-session';
import { newSession, type SessionState } from './session-state';
import { partsOf } from '../reply/reply';
import { messagesOf } from './session-history';

const stored = (...page: object[]) =>
  messagesOf('c', listOf(SessionMessage).parse(page.map((each, id) => ({ id, ...each }))), []);

const step = (ids: string[], more?: object) => ({
  role: 'ASSISTANT',
  toolCalls: JSON.stringify(ids.map((id) => ({ id, function: { name: id } }))),
  ...more,
});

const result = (toolCallId: string, content: string) => ({ role: 'TOOL', toolCallId, content });

const afterFrames = (...frames: [string, object?][]): SessionState =>
  frames.reduce(
    (session, [type, data]) =>
      foldSessionEvent(session, decodeSessionEvent(JSON.stringify({ type, sessionId: 1, data }))!),
    newSession('s', 1),
  );

describe('a session’s history', () => {
  it('judges each stored tool by its own result, though steps reuse an id', () => {
    const results = {
      '{"exit_code":0}': 'done',
      '{"error":"No such file"}': 'failed',
      '{"exit_code":2}': 'failed',
      'Tool execution failed: no such tool': 'failed',
      'an error in plain text': 'done',
      '["error"]': 'done',
    };
    const page = Object.keys(results).flatMap((content) => [step(['a']), result('a', content)]);
    expect(stored(...page).map(({ parts }) => (parts[0] as any).status)).toEqual(
      Object.values(results),
    );
  });

  it('shows what a command printed as lines, with a failure’s exit code', () => {
    const [reply] = stored(step(['a']), result('a', '{"exit_code":3,"output":"one\\ntwo\\n"}'));
    expect((reply!.parts[0] as any).output).toBe('one\ntwo\nexit_code: 3');
  });

  it('shows a stored change with the tool that made it, or else by itself', () => {
    const fileChanges = [
      { path: 'a.txt', beforeContent: 'old', afterContent: 'new' },
      { path: 'big.txt', patchContent: '@@ -1 +1 @@' },
    ];
    const [reply] = stored(
      step(['edit', 'read'], { fileChanges }),
      result('edit', '{"file_change":{"path":"a.txt"}}'),
      result('read', 'text'),
    );
    expect(reply!.parts.map(({ title, diff, output }: any) => [title, diff ?? output])).toEqual([
      ['edit', [{ path: 'a.txt', old_text: 'old', new_text: 'new' }]],
      ['read', 'text'],
      ['big.txt', '@@ -1 +1 @@'],
    ]);
  });

  it('keeps our gateway’s unfinished text, and says that a reply was cut off', () => {
    const [asked, reply] = stored(
      { role: 'USER', executionId: 'a', metadata: { outcome: 'cancelled', text: 'Half' } },
      { role: 'ASSISTANT', executionId: 'b', content: 'Most', metadata: { cut_off: 'max_tokens' } },
    );
    expect(asked!.parts).toEqual([{ kind: 'text', text: 'Half' }]);
    expect(partsOf(reply!)).toEqual([
      { kind: 'text', text: 'Most' },
      { kind: 'notice', code: 'cut_off', text: '' },
    ]);
  });
});

describe('a session’s live run', () => {
  it('goes on after a snapshot with no phase, and has REST asked', () => {
    const session = afterFrames(
      ['session_status', { phase: 'RUNNING' }],
      ['session_snapshot', { phase: null }],
    );
    expect([session.run?.ended, session.needsSync]).toEqual([false, 1]);
  });

  it('gives each step a part of its own, and resets only the last', () => {
    const { run } = afterFrames(
      ['session_status', { phase: 'RUNNING' }],
      ['content_delta', { delta: 'One' }],
      ['thinking_start'],
      ['content_delta', { delta: 'Dropped' }],
      ['llm_stream_reset'],
      ['content_delta', { delta: 'Tw' }],
      ['content_delta', { delta: 'o' }],
    );
    expect(run?.parts.map(({ text }: any) => text)).toEqual(['One', 'Two']);
  });
});
