// `npm run check`: the formatter and the linter on everything, and the type checker on the source.
import { run } from './lib/run.ts';
import { checkTranslations } from './lib/translations.ts';

run('prettier', '--check', '--log-level=warn', '.');
run('eslint', '--max-warnings=0', '.');
run('tsc', '-p', 'tsconfig.node.json');
run('ngc', '-p', 'tsconfig.app.json', '--noEmit');
checkTranslations();
