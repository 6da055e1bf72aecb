import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { ApiCode } from '../../src/protocol/session-api.ts';
import { start } from '../testing/start.ts';

test('names the fields that do not fit, on both protocols', async (t) => {
  const { client } = await start(t);
  const { error, code } = await client.json('message', { request_id: 'r', attachments: ['a', 3] });
  assert.equal(code, 'bad_request');
  assert.match(error, /^text: [^;]+; attachments\.1: [^;]+$/);
  const bodiless = await client.fetch('message', undefined, { method: 'POST' });
  assert.match(await bodiless.text(), /"body: [^"]*received undefined"/);
  const refused = await client.json('api/v1/sessions/one/messages');
  assert.equal(refused.code, ApiCode.badParameter);
  assert.match(refused.message, /^id: /);
});

test('says that a task or a session is unknown before it finds fault with the rest', async (t) => {
  const { client } = await start(t);
  const { taskId } = await client.open({ request_id: 'r', text: 'Go' });
  assert.deepEqual(await client.refusal('tasks/gone/answers', {}), [404, 'unknown_task']);
  assert.deepEqual(await client.refusal(`tasks/${taskId}/answers`, {}), [400, 'bad_request']);
  for (const [id, refusal] of [
    [2, [200, ApiCode.sessionNotFound]],
    [1, [400, ApiCode.badParameter]],
  ]) {
    const session = `api/v1/sessions/${id}`;
    assert.deepEqual(await client.refusal(session, {}, { method: 'PATCH' }), refusal);
    assert.deepEqual(await client.refusal(`${session}/messages?roundLimit=0`), refusal);
  }
});

test('refuses a missing token without waiting for the body', { timeout: 30_000 }, async (t) => {
  const { url } = await start(t);
  const headers = { 'content-type': 'application/json', 'content-length': 100 };
  for (const path of ['message', 'api/v1/sessions']) {
    const unsent = request(url + path, { method: 'POST', headers });
    unsent.flushHeaders();
    const [{ statusCode }] = await once(unsent, 'response');
    unsent.destroy();
    assert.equal(statusCode, 401);
  }
});
