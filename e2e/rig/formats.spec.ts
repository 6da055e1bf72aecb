import { cpSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expectAtRest, test } from './fixtures.ts';

const TITLE = `Stored in version ${process.env['HOLDFAST_VERSION']}`;
const into = process.env['HOLDFAST_FORMATS'];

// Not a test: `HOLDFAST_FORMATS=folder HOLDFAST_VERSION=n npm run test:rig -- formats` writes today's
// formats there. `n` is the new version of the format whose fixture is wanted.
if (into) {
  test('writes a fixture of each stored format', async ({ phone, agent, gateway }) => {
    (await phone.app.begin(agent, TITLE, 'Whole: ')).finish('你好');
    await expectAtRest(phone);
    await phone.app.expectSettled(TITLE, 'Whole: 你好');
    const run = await phone.app.begin(agent, 'Still pending', 'Half');
    await phone.background();
    run.finish(' done');
    await expectAtRest(phone);
    await gateway.kill();

    mkdirSync(into, { recursive: true });
    const journals = join(phone.folder, 'journals');
    cpSync(join(journals, readdirSync(journals)[0]), join(into, 'journal'), { recursive: true });
    phone.plugins.database.prepare('VACUUM INTO ?').run(join(into, 'app.db'));
    using store = new DatabaseSync(join(gateway.data, 'gateway.db'));
    store.prepare('VACUUM INTO ?').run(join(into, 'gateway.db'));
  });
}
