// `npm run check`: the formatter and the linter on everything, and the type checker on the source.
import { runLanes } from './lib/lanes.ts';
import { checkTranslations } from './lib/translations.ts';

await runLanes(
  [['linter', 'eslint', '--max-warnings=0', '.']],
  [
    ['formatter', 'prettier', '--check', '--log-level=warn', '.'],
    ['types of the gateway', 'tsc', '-p', 'tsconfig.node.json'],
    ['types of the service worker', 'tsc', '-p', 'tsconfig.worker.json'],
    ['types of the app', 'ngc', '-p', 'tsconfig.app.json', '--noEmit'],
  ],
);
checkTranslations();
