import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';

/** A file, a right piece of it, and the wrong one. */
type Edit = [file: string, right: string, wrong: string];

/** Mistakes that the oracle must catch. */
export const APP_BUGS: Record<string, Edit[]> = {
  'new-id-on-retry': [
    [
      'src/app/tasks/engine/dispatcher.ts',
      'if (request) await this.#host.submit({ request, userInitiated });',
      'const id = userInitiated ? {} : { requestId: crypto.randomUUID(), taskId: undefined };\n' +
        'if (request) await this.#host.submit({ request: { ...request, ...id }, userInitiated });',
    ],
  ],
  'acknowledge-first': [
    [
      'src/app/tasks/engine/chat-stream-executor.ts',
      'await this.#db.write([',
      'for (const [serverId, through] of positions) await this.#host.acknowledge({ serverId, through });\nawait this.#db.write([',
    ],
  ],
  'stop-in-memory': [
    [
      'src/app/tasks/engine/checkpoint.ts',
      'PENDING_TASKS.update(task)',
      'PENDING_TASKS.update({ ...task, stopped: false })',
    ],
    [
      'src/app/tasks/engine/task-controls.ts',
      'PENDING_TASKS.update({ requestId, stopped,',
      'PENDING_TASKS.update({ requestId, stopped: stopped && false,',
    ],
  ],
  'change-sent-once': [
    [
      'src/app/tasks/task-protocol/sync/outbox.ts',
      'else throw error;',
      'else await this.#confirm(conversation);',
    ],
  ],
};

/** Those that only the simulation takes, since they are in the browser's host or the gateway. */
export const BUGS: Record<string, Edit[]> = {
  ...APP_BUGS,
  'proxy-404-drops-stop': [
    ['src/app/stream-host/web/task/stop-sender.ts', '!failure.code || ', ''],
  ],
  'double-tap-runs-twice': [
    ['src/app/chat/message-actions.ts', 'this.#started.set(id, { request, at });', 'void request;'],
  ],
  'cursor-without-draft': [
    [
      'src/app/tasks/engine/checkpoint.ts',
      '{ text, attachments, ...task }',
      '{ text, attachments, draft, ...task }',
    ],
  ],
  'early-stop-forgotten': [
    [
      'gateway/tasks/task-service.ts',
      'const unknown = {',
      'requestId += endingOf === stopped ? crypto.randomUUID() : "";\nconst unknown = {',
    ],
  ],
  'rerun-after-crash': [
    [
      'gateway/tasks/recovery.ts',
      "write(task, errorEnding(task, 'interrupted', INTERRUPTED, text));",
      'tasks.requeue(task);',
    ],
  ],
};

/** The source of each file that a bug changes, by its absolute path. */
export function withBug(name: string): Map<string, string> {
  return new Map(
    BUGS[name].map(([file, right, wrong]) => {
      const source = readFileSync(file, 'utf8');
      if (!source.includes(right)) throw new Error(`${file} no longer holds: ${right}`);
      return [resolve(file), source.replace(right, wrong)];
    }),
  );
}

/** Builds a copy of the app with one bug in it, and returns the build's folder. */
export function buildWithBug(name: string): string {
  const copy = resolve('.tools/planted');
  rmSync(copy, { recursive: true, force: true });
  for (const part of [
    'src',
    'public',
    'angular.json',
    'package.json',
    'tsconfig.json',
    'tsconfig.app.json',
  ]) {
    cpSync(part, join(copy, part), { recursive: true });
  }
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  for (const [path, source] of withBug(name))
    writeFileSync(join(copy, relative('.', path)), source);
  execFileSync('ng', ['build'], { cwd: copy, stdio: 'pipe' });
  return join(copy, 'www');
}
