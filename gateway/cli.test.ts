import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { GatewayProcess } from '../e2e/support/gateway-process.ts';
import { Client, until } from './testing/client.ts';
import { temporaryFolder } from './testing/start.ts';

/** Logs each run. `hang` leaves a grandchild that ignores SIGTERM, and prints its id. */
const AGENT = `read -r line; echo "$line" >> runs; if [ "$line" = hang ]; then (trap '' TERM; exec sleep 600) & echo $!; wait; fi; printf "%s" "$line$HOLDFAST_TOKEN"`;

function holdfast(...args: string[]): Promise<{ failed: boolean; output: string }> {
  return new Promise((resolve) =>
    execFile(
      process.execPath,
      [join(import.meta.dirname, 'cli.ts'), ...args],
      (error, stdout, stderr) => resolve({ failed: Boolean(error), output: stdout + stderr }),
    ),
  );
}

async function serve(t: TestContext) {
  const gateway = await GatewayProcess.start(['--exec', AGENT]);
  t.after(() => gateway.close());
  return { gateway, client: () => new Client(gateway.url, gateway.token) };
}

/** A zombie that nobody has reaped does not count. */
function isAlive(pid: number): Promise<boolean> {
  return new Promise((resolve) =>
    execFile('ps', ['-o', 'stat=', '-p', `${pid}`], (_, stat) => resolve(/^[^Z]/.test(stat))),
  );
}

test('after kill -9, replays what finished, interrupts what ran, starts what waited, and leaves no agent', async (t) => {
  const { gateway, client } = await serve(t);
  const message = (text: string) => ({ request_id: text, text, conversation_id: 'c' });
  assert.equal(
    (await client().run(message('done'))).text,
    'done',
    'The agent must not inherit the token',
  );
  const pid = Number((await (await client().open(message('hang'))).until('delta')).data.text);
  await client().open(message('queued'));
  assert.ok(await isAlive(pid));

  await gateway.restart();
  assert.equal((await client().run(message('done'))).text, 'done');
  assert.equal((await client().run(message('hang'))).code, 'interrupted');
  assert.equal((await client().run(message('queued'))).text, 'queued');
  assert.equal(readFileSync(join(gateway.data, 'runs'), 'utf8'), 'done\nhang\nqueued\n');
  await until(async () => !(await isAlive(pid)));
  assert.ok(!gateway.output.includes(gateway.token));
});

test('a cancel ends the agent’s whole process group', async (t) => {
  const { client } = await serve(t);
  const pid = Number(
    (await (await client().open({ request_id: 'r', text: 'hang' })).until('delta')).data.text,
  );
  assert.ok(await isAlive(pid));
  await client().json('requests/r/cancel', {});
  await until(async () => !(await isAlive(pid)));
});

test('lists and revokes devices while it serves, and says plainly that a port is busy', async (t) => {
  const { gateway, client } = await serve(t);
  const { token } = await client().json('pair', {
    code: await gateway.newCode('ada'),
    name: 'Pixel 8',
  });
  const [, id] = /^(\w+) +Pixel 8 .* last used .* ada$/m.exec(
    (await holdfast('devices', '--data', gateway.data)).output,
  )!;
  await holdfast('devices', '--data', gateway.data, '--revoke', id);
  assert.equal((await new Client(gateway.url, token).fetch('me')).status, 401);

  assert.match(gateway.output, /^Holdfast is ready[^{]*No phone can reach[^{]*--host 0\.0\.0\.0/);
  const { output } = await holdfast(
    'pair',
    '--data',
    gateway.data,
    '--url',
    'https://desk.example',
  );
  assert.match(output, /█.*https:\/\/desk\.example\/#pair=\w+\n\n$/s);

  const { port } = new URL(gateway.url);
  assert.deepEqual(await holdfast('serve', '--port', port, '--data', temporaryFolder(t)), {
    failed: true,
    output: `Port ${port} is in use. Stop what is using it, or choose another with --port.\n`,
  });
});
