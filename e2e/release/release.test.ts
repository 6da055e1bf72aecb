import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client, until } from '../../gateway/testing/client.ts';
import { temporaryFolder } from '../../gateway/testing/start.ts';
import manifest from '../../package.json' with { type: 'json' };

const run = (command: string, ...args: string[]) =>
  execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe' });
const read = (file: string) => readFileSync(file, 'utf8');

test('the packed gateway installs alone, runs a task, serves the app, and stops cleanly', async (t) => {
  const folder = temporaryFolder(t);
  run('npm', 'pack', '--pack-destination', folder);
  run(
    'npm',
    'install',
    '--prefix',
    folder,
    '--prefer-offline',
    '--no-audit',
    join(folder, `holdfast-${manifest.version}.tgz`),
  );
  assert.deepEqual(
    readdirSync(join(folder, 'node_modules')).filter((name) =>
      /angular|ionic|capacitor|typescript/.test(name),
    ),
    [],
  );
  const holdfast = join(folder, 'node_modules/.bin/holdfast');
  assert.equal(run(holdfast, '--version'), `${manifest.version}\n`);
  assert.match(run(holdfast, '--help'), /serve.*pair.*devices.*check/s);
  const old =
    'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "20.1.0" })';
  assert.match(
    String(spawnSync('node', ['--import', old, holdfast]).stderr),
    /^Holdfast needs Node 24/,
  );

  const gateway = spawn(
    holdfast,
    ['serve', '--port', '0', '--data', 'data', '--exec', 'tr a-z A-Z'],
    { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] },
  );
  t.after(() => gateway.kill('SIGKILL'));
  let output = '';
  gateway.stdout.on('data', (text) => (output += text));
  await until(() => /#pair=\w+\n/.test(output));
  const [, url, code] = /(http\S+)#pair=(\w+)/.exec(output)!;
  const client = new Client(url, (await new Client(url, '').json('pair', { code })).token);
  assert.equal((await client.run({ request_id: 'r', text: 'whole' })).text, 'WHOLE');
  assert.match(await (await fetch(url)).text(), /<hf-root>/);
  gateway.kill('SIGTERM');
  assert.deepEqual(await once(gateway, 'exit'), [0, null]);
});

test('ionic cap sync android passes, and changes no file that is committed', () => {
  const before = run('git', 'diff', 'android') + run('git', 'status', '--porcelain', 'android');
  execFileSync('ionic', ['cap', 'sync', 'android', '--no-build', '--no-interactive'], {
    stdio: 'pipe',
    env: { ...process.env, CI: 'true' },
  });
  assert.equal(
    run('git', 'diff', 'android') + run('git', 'status', '--porcelain', 'android'),
    before,
  );
  const unneeded = '**/*.{br,gz,wasm}';
  assert.notDeepEqual(globSync(`www/${unneeded}`), []);
  assert.deepEqual(globSync(`android/app/src/main/assets/${unneeded}`), []);
});

test('Gradle and Maven name the same library versions', () => {
  const inMaven = [...read('android/jvm/pom.xml').matchAll(/<(\w+Version)>(.+)<\//g)].filter(
    ([, name]) => name !== 'modelVersion',
  );
  assert.equal(inMaven.length, 4);
  for (const [, name, version] of inMaven) {
    assert.ok(read('android/variables.gradle').includes(`${name} = '${version}'`), name);
    assert.ok(read('android/app/build.gradle').includes(`:$${name}"`), name);
  }
});

test('every permission that a plugin asks for is either ours too or removed', () => {
  const permissions = (file: string) =>
    [...read(file).matchAll(/uses-permission\s+android:name="(.+?)"/g)].map(([, name]) => name);
  const plugins = [
    ...read('android/capacitor.settings.gradle').matchAll(/new File\('\.\.\/(.+)'\)/g),
  ];
  const asked = plugins.flatMap(([, folder]) =>
    permissions(`${folder}/src/main/AndroidManifest.xml`),
  );
  assert.ok(asked.length > 0);
  assert.deepEqual(
    asked.filter((name) => !permissions('android/app/src/main/AndroidManifest.xml').includes(name)),
    [],
  );
});

test('Android’s strings are in every language', () => {
  const names = (file: string) =>
    [...read(file).matchAll(/<string name="(\w+)">/g)].map(([, name]) => name);
  const [first, ...others] = globSync('android/app/src/main/res/values*/strings.xml').map(names);
  assert.equal(others.length, globSync('src/translations/*.json').length);
  for (const other of others) assert.deepEqual(other, first);
});

test('the bundle script says what is missing', () => {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/android-bundle.ts'], {
    encoding: 'utf8',
    env: { HOLDFAST_KEYSTORE: 'none.jks' },
  });
  assert.equal(status, 1);
  assert.match(
    stderr,
    /Set ANDROID_HOME.*none\.jks, which does not exist.*Set HOLDFAST_KEYSTORE_PASSWORD/s,
  );
});

test('the workflows pass actionlint', () => {
  assert.equal(run('actionlint', ...globSync('.github/workflows/*.yml')), '');
});
