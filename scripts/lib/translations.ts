import { globSync, readFileSync } from 'node:fs';
import { fail, run } from './run.ts';

const EXTRACTED = '.tools/messages.json';

const placeholders = (text = ''): string => (text.match(/\{\$\w+\}/g) ?? []).sort().join();

/** Fails unless each language has exactly the app's messages, with their placeholders. It compiles the app too. */
export function checkTranslations(): void {
  run('ng', 'extract-i18n', '--format=json', `--out-file=${EXTRACTED}`, '--no-progress');
  const messages = Object.values<string>(
    JSON.parse(readFileSync(EXTRACTED, 'utf8')).translations,
  ).map((each) => each.trim());
  const problems = globSync('src/translations/*.json').flatMap((file) => {
    const catalog: Record<string, string> = JSON.parse(readFileSync(file, 'utf8'));
    const wrong = messages.filter(
      (each) => !catalog[each] || placeholders(catalog[each]) !== placeholders(each),
    );
    const unused = Object.keys(catalog).filter((each) => !messages.includes(each));
    return [
      ...wrong.map((each) => `${file} needs ${JSON.stringify(each)}`),
      ...unused.map((each) => `${file} no longer needs ${JSON.stringify(each)}`),
    ];
  });
  if (problems.length > 0) fail(problems.join('\n'));
}
