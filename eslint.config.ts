import js from '@eslint/js';
import angular from 'angular-eslint';
import type { Linter } from 'eslint';
import { defineConfig, globalIgnores } from 'eslint/config';
import { readdirSync } from 'node:fs';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.spec.ts', '**/*.test.ts', '**/testing/**', 'e2e/**'];

const foldersOf = (path: string): string[] =>
  readdirSync(path).filter((name) => !name.includes('.'));

const BELOW_TASKS = ['servers', 'storage', 'stream-host', 'lifecycle/app-visibility'];
const APP_FOLDERS = foldersOf('src/app');
const TASK_FOLDERS = [...foldersOf('src/app/tasks'), 'protocols'];
const PRIVATE_API = { selector: 'Identifier[name=/^ɵ/]', message: 'This Angular API is private.' };
const PROTOCOL_FOLDERS = ['task-protocol', 'session-protocol', 'protocols'];

/** Limits one folder of `src/app` to importing itself, `src/protocol` and the paths in `allowed`. */
function layer(folder: string, allowed: string[]): Linter.Config {
  const others = [...APP_FOLDERS, ...(folder.startsWith('tasks/') ? TASK_FOLDERS : [])];
  return {
    ...forbid(
      `src/app/${folder}/**/*.ts`,
      `^(\\.\\./)+(?!(${[...allowed, 'protocol'].join('|')})(/|$))(${others.join('|')})(/|$)`,
      `Imports run one way: ${folder} may use only ${[...allowed, 'protocol'].join(', ')}.`,
    ),
    ignores: TESTS,
  };
}

/** Forbids every import that matches `regex`. */
function forbid(files: string, regex: string, message: string): Linter.Config {
  return {
    files: [files],
    rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
  };
}

export default defineConfig(
  globalIgnores(['.angular', '.tools', 'android', 'dist', 'www', 'test-results', '**/target']),
  {
    files: ['**/*.{ts,js,cjs}'],
    extends: [js.configs.recommended, tseslint.configs.strict, tseslint.configs.stylistic],
    rules: {
      // The type checker knows each file's globals.
      'no-undef': 'off',
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, ignoreUsingDeclarations: true },
      ],
    },
  },
  {
    files: ['{src,gateway,scripts}/**/*.ts'],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    files: TESTS.map((pattern) => [pattern, '**/*.ts']),
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  {
    files: ['src/app/**/*.ts'],
    extends: [angular.configs.tsRecommended],
    processor: angular.processInlineTemplates,
    rules: {
      '@angular-eslint/component-selector': [
        'error',
        { type: ['element', 'attribute'], prefix: 'hf', style: 'kebab-case' },
      ],
    },
  },
  {
    files: ['src/app/**/*.html'],
    extends: [angular.configs.templateRecommended, angular.configs.templateAccessibility],
  },
  {
    ...forbid(
      'src/app/**/*.ts',
      `/(${PROTOCOL_FOLDERS.join('|')})(/|$)`,
      'Reach a protocol through its adapter. Only the start-up imports the list of them.',
    ),
    ignores: [...TESTS, 'src/app/tasks/protocols.ts', 'src/app/lifecycle/startup.ts'],
  },
  layer('tasks/view', ['engine', 'reply', ...BELOW_TASKS]),
  layer('tasks/task-protocol', ['engine', 'reply', ...BELOW_TASKS]),
  layer('tasks/session-protocol', ['engine', 'reply', ...BELOW_TASKS]),
  layer('tasks/engine', ['reply', 'common/yield-to-browser', ...BELOW_TASKS]),
  layer('tasks/reply', ['storage', 'stream-host']),
  { files: ['src/**/*.ts'], rules: { 'no-restricted-syntax': ['error', PRIVATE_API] } },
  {
    files: ['src/app/tasks/engine/**/*.ts'],
    ignores: TESTS,
    rules: {
      'no-restricted-syntax': [
        'error',
        PRIVATE_API,
        { selector: 'Literal[value=/^(task|session)$/]', message: 'The engine names no protocol.' },
      ],
    },
  },
  layer('servers', ['storage', 'stream-host']),
  layer('storage', ['stream-host']),
  layer('stream-host', []),
  forbid(
    'src/protocol/**/*.ts',
    '^(\\.\\./|@angular/|@capacitor|@ionic/|node:)',
    'The protocol is shared by the app and the gateway, and depends on neither.',
  ),
  forbid('gateway/**/*.ts', '/src/app/', 'The gateway shares only src/protocol with the app.'),
);
