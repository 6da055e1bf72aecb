import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, truncateSync } from 'node:fs';
import { test } from 'node:test';
import { Project, repository, startIn } from '../testing/repository.ts';
import { temporaryFolder } from '../testing/start.ts';

const at = (route: string, path: string) =>
  `conversations/c/${route}?${new URLSearchParams({ path })}`;

test('a folder is listed, and its files are sent as data that no browser runs', async (t) => {
  const page = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>';
  const project = repository(t, { '-说明 a.svg': page, 'src/b10': '', 'src/b9': 'nine' });
  const { task, client, paired } = await startIn(t, project.path);
  await task(() => undefined);
  assert.deepEqual((await client.json(at('files', ''))).entries, [
    { name: 'src', type: 'folder' },
    { name: '-说明 a.svg', type: 'file', size: page.length },
  ]);
  const { entries } = await client.json(at('files', project.at('src')));
  assert.deepEqual(
    entries.map(({ name }: any) => name),
    ['b9', 'b10'],
  );

  const response = await client.fetch(at('file', '-说明 a.svg'));
  assert.equal(await response.text(), page);
  assert.doesNotMatch(response.headers.get('content-type')!, /svg|html|xml/);
  assert.match(response.headers.get('content-disposition')!, /^attachment/);
  assert.match(response.headers.get('content-security-policy')!, /^sandbox/);
  assert.equal((await paired('guest').refusal(at('file', 'src/b9')))[0], 404);
});

test('no path leaves the folder, enters .git or reaches the gateway’s own data', async (t) => {
  const outside = new Project(temporaryFolder(t));
  outside.write({ secret: 'secret' });
  const project = repository(t, { a: 'a', huge: '' });
  symlinkSync(outside.path, project.at('out'));
  symlinkSync('.git/config', project.at('settings'));
  symlinkSync('a', project.at('inner'));
  execFileSync('mkfifo', [project.at('pipe')]);
  truncateSync(project.at('huge'), 26 * 1024 * 1024);
  mkdirSync(project.at('data'));
  const { task, client } = await startIn(t, project.path, { data: project.at('data') });
  assert.deepEqual((await task(() => undefined)).files, []);

  const forbidden = [
    '..',
    `../${outside.path}/secret`,
    outside.at('secret'),
    outside.at('none'),
    'out/secret',
    'out',
    '.git/config',
    '.GIT/config',
    'x/../.git/HEAD',
    'settings',
    'data',
  ];
  for (const path of forbidden) {
    for (const route of ['file', 'files']) {
      assert.deepEqual(await client.refusal(at(route, path)), [403, 'forbidden_path'], path);
    }
  }
  for (const path of ['pipe', 'none', 'a/b', '.']) {
    assert.deepEqual(await client.refusal(at('file', path)), [404, 'unknown_file'], path);
  }
  assert.ok([400, 404].includes((await client.refusal(at('file', 'a\0b')))[0]));
  assert.deepEqual(await client.refusal(at('file', 'huge')), [413, 'too_large']);
  assert.equal(await (await client.fetch(at('file', 'inner'))).text(), 'a');
  const { entries } = await client.json(at('files', ''));
  assert.deepEqual(
    entries.map(({ name }: any) => name),
    ['a', 'huge', 'inner'],
  );
});

test('paths are completed, best first and without ignored files, in a repository or not', async (t) => {
  const files = { 'src/cart/tax.ts': '', 'docs/syntax.md': '', 'tax.log': '', '--说明.md': '' };
  const plain = new Project(temporaryFolder(t));
  plain.write(files);
  const cases = [
    [repository(t, { ...files, '.gitignore': '*.log\n' }), ['src/cart/tax.ts', 'docs/syntax.md']],
    [plain, ['tax.log', 'src/cart/tax.ts', 'docs/syntax.md']],
  ] as const;
  for (const [project, taxes] of cases) {
    const { client } = await startIn(t, project.path);
    const matches = async (q: string) =>
      (await client.json(`agents/puppet/paths?${new URLSearchParams({ q })}`)).paths;
    assert.deepEqual(await matches('TAX'), taxes);
    assert.deepEqual(await matches('src/'), ['src/cart/', 'src/cart/tax.ts']);
    assert.deepEqual(await matches('--说'), ['--说明.md']);
    assert.deepEqual(await matches('../'), []);
  }
});
