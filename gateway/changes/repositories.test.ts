import assert from 'node:assert/strict';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { test, type TestContext } from 'node:test';
import { kindsOf, linesOf, Project, repository, startIn } from '../testing/repository.ts';
import { temporaryFolder } from '../testing/start.ts';

/** Runs a task and undoes it, after which every byte must be as it was, those in `.git` too. */
async function roundTrip(t: TestContext, project: Project, work: () => void, whole = [project]) {
  const before = whole.map((each) => each.contents());
  const { task, undo } = await startIn(t, project.path);
  const changes = await task(work);
  assert.equal(changes.summary.source, 'git');
  assert.deepEqual((await undo({ task_id: changes.id })).refused, []);
  assert.deepEqual(
    whole.map((each) => each.contents()),
    before,
  );
  return changes;
}

test('a repository with no commit yet', async (t) => {
  const project = repository(t);
  project.write({ 'a.txt': 'one\n' });
  const changes = await roundTrip(t, project, () =>
    project.write({ 'a.txt': 'two\n', 'new/b.txt': 'b\n' }),
  );
  assert.deepEqual(kindsOf(changes), ['modified a.txt', 'added new/b.txt']);
  assert.equal(existsSync(project.at('new')), false);
});

test('a dirty tree with staged changes, a stash, hooks and programs in its settings', async (t) => {
  const project = repository(t, {
    a: 'committed\n',
    b: 'b\n',
    '.gitattributes': '* diff=spy\n',
  });
  project.write({ a: 'stashed\n' });
  project.git('stash');
  project.write({ a: 'staged\n' });
  project.git('add', 'a');
  project.write({ a: 'dirty\n', b: 'mine\n', untracked: 'mine\n' });
  const spy = `#!/bin/sh\necho "$0" >> '${project.at('.git/ran')}'\n`;
  mkdirSync(project.at('.git/hooks'), { recursive: true });
  for (const name of ['post-index-change', 'reference-transaction', 'pre-auto-gc', 'spy']) {
    writeFileSync(project.at(`.git/hooks/${name}`), spy, { mode: 0o755 });
  }
  for (const name of ['diff.external', 'diff.spy.textconv', 'core.fsmonitor']) {
    project.git('config', name, project.at('.git/hooks/spy'));
  }
  const changes = await roundTrip(t, project, () => project.write({ a: 'agent\n' }));
  assert.deepEqual(changes.files.map(linesOf), [['-dirty', '+agent']]);
});

test('a merge under way', async (t) => {
  const project = repository(t, { a: 'base\n' });
  project.git('checkout', '-qb', 'other');
  project.commit({ a: 'theirs\n' });
  project.git('checkout', '-q', 'main');
  project.commit({ a: 'ours\n' });
  assert.throws(() => project.git('merge', 'other'));
  const changes = await roundTrip(t, project, () => project.write({ a: 'ours\n' }));
  assert.deepEqual(changes.summary, {
    state: 'ready',
    source: 'git',
    files: 1,
    added: 0,
    removed: 4,
  });
});

test('submodules, and a nested repository with no commit', async (t) => {
  const library = repository(t, { lib: 'one\n' });
  const project = repository(t, { a: 'one\n' });
  project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library.path, 'sub');
  project.git('init', '-q', 'empty');
  await roundTrip(t, project, () => project.write({ a: 'two\n' }));

  const { task, undo } = await startIn(t, project.path);
  const changes = await task(() => new Project(project.at('sub')).commit({ lib: 'two\n' }));
  assert.deepEqual([kindsOf(changes), changes.files[0].content], [['modified sub'], 'submodule']);
  assert.match(linesOf(changes.files[0])[1], /^\+Subproject commit/);
  assert.deepEqual((await undo({ task_id: changes.id })).refused, [
    { path: 'sub', reason: 'unsupported' },
  ]);
});

test('a linked worktree', async (t) => {
  const main = repository(t, { a: 'one\n' });
  const linked = new Project(temporaryFolder(t));
  main.git('worktree', 'add', '-q', linked.path);
  main.write({ '.git/info/exclude': 'local\n' });
  linked.write({ local: 'kept\n' });
  const changes = await roundTrip(t, linked, () => linked.write({ a: 'two\n' }), [main, linked]);
  assert.deepEqual(kindsOf(changes), ['modified a']);
});

test('a sub-folder sees only itself, under the rules above it', async (t) => {
  const project = repository(t, {
    '.gitignore': '*.log\n',
    '-应用 [1]/a': 'one\n',
    outside: 'one\n',
  });
  const inner = new Project(project.at('-应用 [1]'));
  const { task, undo } = await startIn(t, inner.path);
  const changes = await task(() =>
    inner.write({ a: 'two\n', 'x.log': 'x', '../outside': 'two\n' }),
  );
  assert.deepEqual(kindsOf(changes), ['modified a']);
  await undo({ task_id: changes.id });
  assert.deepEqual([inner.read('a'), project.read('outside')], ['one\n', 'two\n']);
});

test('CRLF, filters and encodings keep their bytes, and no filter runs', async (t) => {
  const attributes =
    '*.txt text=auto eol=lf\n*.bin filter=spy\n*.id ident\n*.16 working-tree-encoding=UTF-16\n';
  const project = repository(t, { '.gitattributes': attributes });
  project.git('config', 'core.autocrlf', 'true');
  project.git('config', 'filter.spy.clean', 'touch .git/ran; tr a-z A-Z');
  project.git('config', 'filter.spy.smudge', 'touch .git/ran; cat');
  const before = {
    'a.txt': 'one\r\ntwo\n',
    'b.bin': 'raw\n',
    'c.id': '$Id: mine $\n',
    'd.16': Buffer.from('\ufeffhi', 'utf16le'),
  };
  project.write(before);
  const changes = await roundTrip(t, project, () =>
    project.write({ 'a.txt': 'one\ntwo\n', 'b.bin': 'new\n', 'c.id': '$Id$\n', 'd.16': 'x' }),
  );
  assert.deepEqual(linesOf(changes.files[0]), ['-one\r', '+one']);
  assert.equal(changes.files.length, 4);
});

test('odd names are neither options nor patterns', async (t) => {
  const names = [
    '--force',
    '-rf',
    ':(glob)*',
    '*',
    'a b.txt',
    'new\nline',
    'tab\t"q"',
    '说明 文件.md',
    'diff --git x',
  ];
  const project = repository(
    t,
    Object.fromEntries([...names, 'other'].map((name) => [name, `${name.length}\n`])),
  );
  const changes = await roundTrip(t, project, () => {
    for (const name of names) appendFileSync(project.at(name), `${JSON.stringify(name)}\n`);
  });
  assert.deepEqual(
    changes.files.map((file: any) => [file.path, linesOf(file)]),
    names.toSorted().map((name) => [name, [`+${JSON.stringify(name)}`]]),
  );
});

test('each kind of change shows as what it is, and is put back with its permissions', async (t) => {
  const png = (last: number) => Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, last]);
  const project = repository(t, {
    'a.png': png(1),
    'b.dat': png(1),
    old: 'some\nlong\nenough\ntext\n',
    run: 'x\n',
    secret: 'key\n',
    swap: 'a file\n',
    'tree/leaf': 'a leaf\n',
    turns: 'text\n',
    z: 'z\n',
  });
  symlinkSync('run', project.at('link'));
  chmodSync(project.at('secret'), 0o600);
  const changes = await roundTrip(t, project, () => {
    for (const name of ['secret', 'link', 'swap', 'tree', 'turns'])
      rmSync(project.at(name), { recursive: true });
    project.write({
      'a.png': png(2),
      'b.dat': png(3),
      'swap/inner': 'inside\n',
      tree: 'flat\n',
      z: 'zz',
    });
    renameSync(project.at('old'), project.at('new'));
    chmodSync(project.at('run'), 0o755);
    symlinkSync('z', project.at('link'));
    symlinkSync('z', project.at('turns'));
  });
  assert.deepEqual(
    changes.files.map(({ kind, content, path }: any) => `${kind} ${content} ${path}`),
    [
      'modified image a.png',
      'modified binary b.dat',
      'modified link link',
      'renamed text new',
      'mode text run',
      'deleted text secret',
      'deleted text swap',
      'added text swap/inner',
      'added text tree',
      'deleted text tree/leaf',
      'modified link turns',
      'modified text z',
    ],
  );
  const [, , , renamed, run] = changes.files;
  assert.deepEqual([renamed.old_path, run.old_mode, run.new_mode], ['old', '100644', '100755']);
  const noNewline = '\\ No newline at end of file';
  assert.deepEqual(changes.files.slice(-2).map(linesOf), [
    ['-text', '+z', noNewline],
    ['-z', '+zz', noNewline],
  ]);
});

test('a huge untracked file is listed when it changes, but never read', async (t) => {
  const project = repository(t, { a: 'one\n' });
  project.write({ huge: '' });
  truncateSync(project.at('huge'), 8 * 1024 ** 3);
  const { task, undo } = await startIn(t, project.path);
  assert.deepEqual(kindsOf(await task(() => project.write({ a: 'two\n' }))), ['modified a']);
  const changes = await task(() => appendFileSync(project.at('huge'), 'x'));
  assert.deepEqual(
    [changes.files[0].content, changes.files[0].new_size],
    ['too_large', 8 * 1024 ** 3 + 1],
  );
  assert.deepEqual((await undo({ task_id: changes.id })).refused, [
    { path: 'huge', reason: 'unsupported' },
  ]);
});

test('ignored files are left out unless they are tracked, and an undo never deletes one', async (t) => {
  const project = repository(t, { 'kept.log': 'one\n' });
  project.commit({ '.gitignore': '*.log\n.env\n' });
  project.write({ '.env': 'key\n' });
  const { task, undo } = await startIn(t, project.path);
  assert.deepEqual(
    kindsOf(await task(() => project.write({ 'kept.log': 'two\n', 'new.log': 'x' }))),
    ['modified kept.log'],
  );
  const exposed = await task(() => project.write({ '.gitignore': '*.log\n' }));
  assert.deepEqual((await undo({ task_id: exposed.id })).refused, [
    { path: '.env', reason: 'unsupported' },
  ]);
  assert.equal(project.read('.env'), 'key\n');
  await task(() => undefined);
  assert.deepEqual(kindsOf(await task(() => project.write({ '.env': 'other\n' }))), []);
});

test('the changes outlive a commit, a reset and a garbage collection of the user’s', async (t) => {
  const project = repository(t, { a: 'one\n' });
  const { task, undo } = await startIn(t, project.path);
  const changes = await task(() => {
    project.write({ a: 'two\n' });
    project.git('commit', '-qam', 'Replaced', '--amend');
    project.git('reflog', 'expire', '--expire=now', '--all');
    project.git('gc', '-q', '--prune=now');
  });
  await undo({ task_id: changes.id });
  assert.equal(project.read('a'), 'one\n');
});

test('with no repository, or no git program, the tools’ diffs are shown', async (t) => {
  const folder = temporaryFolder(t);
  const { task, client } = await startIn(t, folder);
  const edit = (run: any) => {
    const diff = [{ path: `${folder}/a`, old_text: 'one\n', new_text: 'two\n' }];
    run.emit({ type: 'tool', tool_id: 'done', status: 'done', diff });
    run.emit({
      type: 'tool',
      tool_id: 'denied',
      status: 'failed',
      diff: [{ path: 'b', new_text: 'x' }],
    });
  };
  const changes = await task(edit);
  const summary = {
    state: 'ready',
    source: 'tools',
    reason: 'no_repository',
    files: 1,
    added: 1,
    removed: 1,
  };
  assert.deepEqual(changes.events.at(-2).data, { summary, files: changes.files });
  assert.deepEqual(
    [kindsOf(changes), linesOf(changes.files[0])],
    [['modified a'], ['-one', '+two']],
  );
  assert.deepEqual((await client.json('conversations/c/changes')).summary, summary);
  assert.deepEqual(await client.refusal('conversations/c/undos/preview', { task_id: changes.id }), [
    409,
    'no_snapshot',
  ]);
  assert.equal((await task(() => undefined)).events.at(-2).type, 'delta');

  const path = process.env['PATH'];
  t.after(() => (process.env['PATH'] = path));
  process.env['PATH'] = folder;
  assert.deepEqual((await task(edit)).summary, { ...summary, reason: 'no_git' });
});
