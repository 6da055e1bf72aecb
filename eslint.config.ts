import js from '@eslint/js';
import angular from 'angular-eslint';
import type { Linter } from 'eslint';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.spec.ts', '**/*.test.ts', '**/testing/**', 'e2e/**'];

/** Limits the files of one folder of `src/app` to importing the folders named in `allowed`. */
function layer(folder: string, allowed: string[]): Linter.Config {
  const reachable = [...allowed, 'protocol'];
  return {
    files: [`src/app/${folder}/**/*.ts`],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              // A path that climbs and then enters another folder.
              regex: `^(\\.\\./)+(?!(${reachable.join('|')})/)[^./][^/]*/`,
              message: `Imports run one way: ${folder} may use ${reachable.join(', ')}.`,
            },
          ],
        },
      ],
    },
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
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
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
  layer('tasks', ['servers', 'storage', 'stream-host']),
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
