import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import type { AskOption } from '../../src/protocol/task-events.ts';
import { start } from '../testing/start.ts';

const ONCE: AskOption = { id: 'once', label: 'Allow once', kind: 'allow' };
const ALWAYS: AskOption = { id: 'always', label: 'Always allow', kind: 'allow_always' };
const REJECT: AskOption = { id: 'reject', label: 'Reject', kind: 'deny' };
const PRODUCTION: AskOption = { id: 'production', label: 'Production', kind: 'allow' };
const STAGING: AskOption = { id: 'staging', label: 'Staging', kind: 'allow' };
const SKIP: AskOption = { id: 'skip', label: 'Skip', kind: 'deny' };

async function running(t: TestContext) {
  const { client, agent } = await start(t);
  const socket = await client.socket();
  await socket.until('connected');
  await client.open({ request_id: 'r', text: 'Go' });
  const run = await agent.nth(0);
  const approve = (requestId: string, more = {}) =>
    socket.send({ type: 'tool_approval', sessionId: 1, requestId, approved: true, ...more });
  const choose = (requestId: string, answer: object, optionId?: string) =>
    socket.send({
      type: 'ask_user_questions_result',
      sessionId: 1,
      data: { requestId, answers: [answer], optionId },
    });
  return { socket, run, approve, choose };
}

test('an ask is an approval only when Allow, Always allow and Deny say what its options say', async (t) => {
  const { socket, run } = await running(t);
  const cases: [AskOption[], string][] = [
    [[ONCE, ALWAYS, REJECT], 'tool_approval_request'],
    [
      [
        { ...ONCE, label: 'Yes' },
        { ...REJECT, label: 'No' },
      ],
      'tool_approval_request',
    ],
    [[PRODUCTION, STAGING, SKIP], 'ask_user_questions'],
    [[PRODUCTION, REJECT], 'ask_user_questions'],
    [[ONCE, { ...ALWAYS, label: 'Yes, and bypass permissions' }, REJECT], 'ask_user_questions'],
    [[ONCE, REJECT, { ...REJECT, id: 'never' }], 'ask_user_questions'],
    [[ALWAYS, REJECT], 'ask_user_questions'],
  ];
  for (const [options, type] of cases) {
    void run.ask({ title: 'Deploy?', command: 'deploy', options });
    while ((await socket.until('session_status')).phase !== 'WAITING_APPROVAL');
    const frame = socket.seen.at(-2);
    assert.equal(frame.type, type);
    assert.partialDeepStrictEqual(frame.data.ask, { type: 'ask', command: 'deploy', options });
  }
});

test('an answer picks the option that the user saw, and no other', async (t) => {
  const { socket, run, approve, choose } = await running(t);
  const twin = { ...STAGING, id: 'twin' };
  const answers: [(id: string) => void, string][] = [
    [(id) => approve(id, { optionId: 'staging' }), 'staging'],
    [(id) => choose(id, { selectedLabels: ['Staging'] }, 'twin'), 'twin'],
    [(id) => choose(id, { selectedLabels: ['Staging (2)'] }), 'twin'],
    [(id) => choose(id, { customInput: ' skip ' }), 'skip'],
    [(id) => (approve(id), choose(id, { selectedLabels: ['Skip'] })), 'skip'],
  ];
  for (const [answer, optionId] of answers) {
    const response = run.ask({ title: 'Where?', options: [PRODUCTION, STAGING, twin, SKIP] });
    const { requestId } = await socket.until('ask_user_questions');
    answer(requestId);
    assert.deepEqual(await response, { optionId });
    const { done } = await socket.until('ask_user_questions_cancelled');
    assert.deepEqual(done, { type: 'ask_done', ask_id: requestId, option_id: optionId });
  }
});

test('an answer that comes too late is told which one won, even after the task', async (t) => {
  const { socket, run, approve } = await running(t);
  void run.ask({ title: 'Sure?', options: [ONCE, REJECT] });
  const { requestId } = await socket.until('tool_approval_request');
  approve(requestId);
  const closing = await socket.until('tool_approval_resolved');
  assert.deepEqual([closing.approved, closing.done.option_id], [true, 'once']);
  run.finish('Half', { cutOff: 'max_tokens' });
  assert.equal((await socket.until('message_end')).cut_off, 'max_tokens');
  approve(requestId, { approved: false });
  assert.deepEqual(await socket.until('tool_approval_resolved'), closing);
});

test('a form comes as questions, and is skipped if their answers do not fill it in', async (t) => {
  const { socket, run } = await running(t);
  const fill = async (...answers: object[]) => {
    const response = run.ask({
      title: 'A few things',
      options: [SKIP],
      fields: [
        { id: 'where', label: 'Where?', type: 'choices', options: [PRODUCTION, STAGING] },
        { id: 'count', label: 'How many?', type: 'number', required: true },
        { id: 'sure', label: 'Sure?', type: 'boolean' },
        { id: 'note', label: 'Anything else?', type: 'text' },
      ],
    });
    const { requestId, questions } = await socket.until('ask_user_questions');
    assert.deepEqual(
      questions.map(({ options }: any) => options.map(({ label }: any) => label).join()),
      ['Production,Staging,Skip', 'Skip', 'Yes,No,Skip', 'Skip'],
    );
    socket.send({ type: 'ask_user_questions_result', sessionId: 1, data: { requestId, answers } });
    return response;
  };
  const [both, skip] = [
    { selectedLabels: ['Staging', 'Production'] },
    { selectedLabels: ['Skip'] },
  ];
  assert.deepEqual(await fill(both, { customInput: ' 3 ' }, { selectedLabels: ['No'] }, skip), {
    values: { where: ['production', 'staging'], count: 3, sure: false },
  });
  assert.deepEqual(await fill(both, { customInput: 'three' }, skip, skip), { optionId: 'skip' });
});
