import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test, type TestContext } from 'node:test';
import { loadAgents } from '../../config.ts';
import { until } from '../../testing/client.ts';
import { answers, DONE, modelServer, said, streams } from '../../testing/model-server.ts';
import { start, temporaryFolder } from '../../testing/start.ts';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const HEIC = Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic');
const TEXT = 'José; 5 €\r\n你好 😀';
const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');

async function chatting(t: TestContext) {
  const model = await modelServer(t);
  const registry = loadAgents({ openai: `${model.url}v1`, model: 'tiny' }, temporaryFolder(t));
  const { client, store } = await start(t, { registry });
  const message = (text: string, ...attachments: string[]) => ({
    request_id: crypto.randomUUID(),
    conversation_id: 'c',
    text,
    attachments,
  });
  const say = (text: string, ...files: string[]) => client.run(message(text, ...files));
  /** The contents of the last request, once its roles have been checked as a strict template would. */
  const sent = (): any[] =>
    model.requests.at(-1)!.messages.map(({ role, content }, index) => {
      assert.equal(role, index % 2 ? 'assistant' : 'user');
      assert.ok(typeof content === 'string' ? content.trim() : content.length);
      return content;
    });
  return { model, client, store, message, say, sent };
}

test('a model is told of stopped, failed and cut-off replies', async (t) => {
  const { model, client, message, say, sent } = await chatting(t);
  model.answer = (response) => response.write(said('<think>Hm</think>Rome was'));
  const essay = await client.open(message('an essay about Rome'));
  await essay.until('delta');
  await client.fetch(`tasks/${essay.taskId}/cancel`, {});

  model.answer = streams(said('Rome fell'));
  await say('make it shorter');
  model.answer = streams(said('Rome', 'length'), DONE);
  assert.equal((await say('again')).cut_off, 'max_tokens');
  model.answer = answers(502, '');
  await say('go on');
  model.answer = streams(said('', 'stop'));
  await say('please');
  await say('well?');
  assert.deepEqual(sent(), [
    'an essay about Rome',
    'Rome was\n\n[This reply is unfinished: the user stopped it.]',
    'make it shorter',
    'Rome fell\n\n[This reply is unfinished: an error ended it.]',
    'again',
    'Rome\n\n[This reply is unfinished: it was cut off.]',
    'go on',
    '[This reply is unfinished: an error ended it.]',
    'please',
    '[No reply.]',
    'well?',
  ]);
});

test('a message that got no answer and is run again is sent once', async (t) => {
  const { model, say, sent } = await chatting(t);
  const fine = model.answer;
  model.answer = answers(502, '');
  await say('Hello');
  await say('Hello');
  model.answer = fine;
  await say('Hello');
  await say('Hello');
  assert.deepEqual(sent(), ['Hello', 'OK', 'Hello']);
});

test('a message that the server cannot take does not fail those that follow', async (t) => {
  const { model, client, store, message, say, sent } = await chatting(t);
  const fine = model.answer;
  const strict: typeof fine = (response, body) => {
    const bad = /image_url|x{9000}|forbidden/.test(JSON.stringify(body));
    (bad ? answers(500, { error: 'Not supported' }) : fine)(response, body);
  };
  model.answer = strict;
  await client.upload('p', 'cat.png', 'image/png', PNG);
  await client.upload('n', 'notes.txt', 'text/plain', 'Notes');

  assert.match((await say('', 'p')).error, /Not supported/);
  assert.equal((await say('Read', 'n')).text, 'OK');
  assert.match(sent()[0], /cat\.png is left out/);

  assert.match((await say(`Start ${'x'.repeat(50_000)} end`)).error, /Not supported/);
  rmSync(store.attachments.get('owner', 'n')!.path);
  assert.equal((await say('Next')).text, 'OK');
  assert.match(sent()[2], /notes\.txt is no longer available/);
  assert.match(sent()[4], /^Start x+\n.*left out.*\nx+ end$/);

  // A file that was stopped before any answer is sent again, but only until it fails a message.
  model.answer = () => undefined;
  const count = model.requests.length;
  const { taskId } = await client.open(message('Look', 'p'));
  await until(() => model.requests.length > count);
  await client.fetch(`tasks/${taskId}/cancel`, {});
  model.answer = strict;
  assert.match((await say('In French')).error, /Not supported/);
  assert.equal((await say('In French')).text, 'OK');

  for (const text of ['forbidden', 'Why?', 'Hello?']) assert.ok((await say(text)).error);
  assert.equal((await say('Hello!')).text, 'OK');
  assert.equal((await say('Still there?')).text, 'OK');
});

test('text files are read as they were saved', async (t) => {
  const { client, say, sent } = await chatting(t);
  const files: [name: string, type: string, bytes: string | Buffer, text?: string][] = [
    ['bom.txt', 'text/plain', `\ufeff${TEXT}`],
    ['little.csv', 'text/csv', utf16(`\ufeff${TEXT}`)],
    ['big.json', 'application/json', utf16(`\ufeff${TEXT}`).swap16()],
    ['Makefile', 'application/octet-stream', TEXT],
    ['a.xml', 'application/xml', TEXT],
    ['a.yml', 'application/x-yaml', TEXT],
    ['logo.svg', 'image/svg+xml', '<svg/>', '<svg/>'],
    ['build.log', 'text/plain', '\x1b[31mred\x07', '\x1b[31mred\x07'],
    ['cars.txt', 'text/plain', 'BMW', 'BMW'],
    ['__init__.py', 'text/x-python', '', ''],
  ];
  for (const [id, [name, type, bytes, text = TEXT]] of files.entries()) {
    await client.upload(`${id}`, name, type, bytes);
    await say('Read', `${id}`);
    assert.equal(sent().at(-1), `File ${name}:\n${text}\n\nRead`);
  }
});

test('an image goes under its true type', async (t) => {
  const { client, say, sent } = await chatting(t);
  const url = `data:image/png;base64,${PNG.toString('base64')}`;
  for (const [id, type] of ['image/jpeg', 'text/plain', 'application/octet-stream'].entries()) {
    await client.upload(`${id}`, 'photo', type, PNG);
    await say('', `${id}`);
    assert.deepEqual(sent().at(-1), [{ type: 'image_url', image_url: { url } }]);
  }
});

test('a file that would be garbled is refused by name before anything runs', async (t) => {
  const { model, client, store, message } = await chatting(t);
  const files: [name: string, type: string, bytes: string | Buffer][] = [
    ['1252.csv', 'text/csv', Buffer.from('Jos\xe9;5 \x80', 'latin1')],
    ['no bom.txt', 'text/plain', utf16('Hello')],
    ['привет.txt', 'text/plain', utf16('привет')],
    ['utf32.txt', 'text/plain', Buffer.from('fffe000041000000', 'hex')],
    ['torn.txt', 'text/plain', utf16('\ufeffHello').subarray(0, -1)],
    ['sheet.csv', 'text/csv', 'PK\x03\x04\x14\0'],
    ['IMG_1.HEIC', 'image/heic', HEIC],
    ['IMG_2.jpg', 'image/jpeg', HEIC],
    ['a.avif', 'image/avif', '\0\0\0\x1cftypavif'],
    ['a.bmp', 'image/bmp', 'BM:\0\0\0'],
    ['a.tif', 'image/tiff', 'II*\0'],
    ['empty.png', 'image/png', ''],
    ['scan', 'application/octet-stream', '%PDF-1.4\n1 0 obj'],
    ['letter.rtf', 'text/rtf', "{\\rtf1 Jos\\'e9}"],
    ['letter.doc', 'application/msword', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ];
  for (const [id, [name, type, bytes]] of files.entries()) {
    await client.upload(`${id}`, name, type, bytes);
    const body = message('Read', `${id}`);
    assert.deepEqual(await client.refusal('message', body), [415, 'unsupported_attachment'], name);
    assert.ok((await client.json('message', body)).error.includes(name), name);
    assert.equal(store.tasks.byRequest('owner', body.request_id), undefined);
  }
  assert.equal(model.requests.length, 0);
});
