import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { fail, run } from './run.ts';

const EXTRACTED = '.tools/messages.json';
/** The app's English messages by Angular's id for each, which is how the app finds a translation. */
const MESSAGES = 'src/translations/extracted/messages.json';

const placeholders = (text = ''): string => (text.match(/\{\$\w+\}/g) ?? []).sort().join();

/** Compiles the app, and returns each English message by its id, in alphabetical order. */
function extractMessages(): Record<string, string> {
  run('ng', 'extract-i18n', '--format=json', `--out-file=${EXTRACTED}`, '--no-progress');
  const found = Object.entries<string>(JSON.parse(readFileSync(EXTRACTED, 'utf8')).translations)
    // A template's message has a space at each end when the formatter gives it lines of its own.
    .map(([id, message]) => [id, message.trim()] as const)
    .sort(([idA, a], [idB, b]) => a.localeCompare(b, 'en') || idA.localeCompare(idB, 'en'));
  return Object.fromEntries(found);
}

/** Fails unless each language has exactly the app's messages, with their placeholders. */
export function checkTranslations(): void {
  const byId = extractMessages();
  const messages = Object.values(byId);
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
  const current = `${JSON.stringify(byId, null, 2)}\n`;
  if (readFileSync(MESSAGES, 'utf8') !== current) {
    writeFileSync(MESSAGES, current);
    problems.push(`${MESSAGES} was out of date, and has been rewritten. Commit it.`);
  }
  if (problems.length > 0) fail(problems.join('\n'));
}
