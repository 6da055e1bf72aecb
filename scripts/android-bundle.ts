// `npm run android:bundle`: a signed release bundle. See docs/release.md.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { provideJdk } from './lib/android.ts';
import { fail, run } from './lib/run.ts';
import { buildWeb } from './lib/web-build.ts';

const NEEDED = {
  ANDROID_HOME: 'the folder of the Android SDK',
  HOLDFAST_KEYSTORE: 'the file of the upload key',
  HOLDFAST_KEYSTORE_PASSWORD: 'the password of that file',
  HOLDFAST_KEY_ALIAS: 'the name of the key in it',
};
const PATHS = ['ANDROID_HOME', 'HOLDFAST_KEYSTORE'];

const problems = Object.entries(NEEDED).flatMap(([name, meaning]) => {
  const value = process.env[name];
  if (!value) return `Set ${name} to ${meaning}.`;
  if (!PATHS.includes(name)) return [];
  // Gradle runs in another folder.
  const path = (process.env[name] = resolve(process.env['INIT_CWD'] ?? '.', value.trim()));
  return existsSync(path) ? [] : `${name} is ${path}, which does not exist.`;
});
if (problems.length > 0) fail(problems.join('\n'));

provideJdk();
buildWeb();
run('cap', 'sync', 'android');
run(resolve('android/gradlew'), '--project-dir', 'android', 'bundleRelease');
console.log('Wrote android/app/build/outputs/bundle/release/app-release.aab.');
