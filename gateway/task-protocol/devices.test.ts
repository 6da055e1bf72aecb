import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '../testing/client.ts';
import { start } from '../testing/start.ts';

test('a device invites, lists, renames and revokes its own user’s devices, and no others', async (t) => {
  const { url, access, paired, client: script } = await start(t);
  const [laptop, guest] = [paired('owner'), paired('guest')];
  access.address = 'https://desk.example/hf/';
  const { code, addresses } = await laptop.json('pairing-codes', {});
  assert.deepEqual(addresses, ['https://desk.example/hf/']);
  const { token, user } = await script.json('pair', { code, name: ' Pixel\n\x1b[2J\u202e 8 ' });
  const phone = new Client(url, token);
  assert.equal(user, 'owner');

  await laptop.call('PATCH', 'devices/current', { name: '书房' });
  const devices = await laptop.json('devices');
  assert.deepEqual(
    devices.map(({ name, current }: any) => [name, current]),
    [
      ['书房', true],
      ['Pixel [2J 8', false],
    ],
  );
  const path = `devices/${devices[1].id}`;
  const unknown = [404, 'unknown_device'];
  assert.deepEqual(await guest.refusal(path, undefined, { method: 'DELETE' }), unknown);
  assert.deepEqual(await guest.refusal(path, { name: 'Mine' }, { method: 'PATCH' }), unknown);
  assert.equal((await laptop.fetch(path, { name: ' ' }, { method: 'PATCH' })).status, 400);
  assert.equal((await guest.json('devices')).length, 1);

  // A thief must not keep a way back in.
  const spare = await phone.json('pairing-codes', {});
  await laptop.call('DELETE', path);
  assert.equal((await phone.fetch('me')).status, 401);
  assert.deepEqual(await script.refusal('pair', spare), [403, 'bad_code']);

  await laptop.call('DELETE', 'devices/current');
  assert.deepEqual(await script.json('devices'), []);
});

test('a device’s last use is noted', async (t) => {
  const { paired, client } = await start(t);
  const phone = paired('owner');
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 3_600_000 });
  await phone.json('me');
  assert.equal((await client.json('devices'))[0].last_used_at, Date.now());
});
