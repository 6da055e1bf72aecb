import { spawnSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { condaInstall, debianInstall, provide } from './install.ts';
import { fail, run } from './run.ts';

const OLDEST_JDK = 21;
const OWN_JDK = resolve('.tools/jdk');
const RESOURCES = 'android/jvm/shell/target/resources';

function isRecentJdk(home: string): boolean {
  const { stdout } = spawnSync(join(home, 'bin/javac'), ['--version'], { encoding: 'utf8' });
  return Number(/\d+/.exec(stdout ?? '')?.[0]) >= OLDEST_JDK;
}

function findJdk(): string | undefined {
  const places = [
    '/usr/lib/jvm/*',
    '/Library/Java/JavaVirtualMachines/*/Contents/Home',
    `${OWN_JDK}/lib/jvm`,
  ];
  return [process.env['JAVA_HOME'] ?? '', ...globSync(places)].find(
    (home) => home && isRecentJdk(home),
  );
}

/** Sets `JAVA_HOME` to a JDK that is new enough. */
export function provideJdk(): void {
  if (!findJdk()) condaInstall(OWN_JDK, 'openjdk=21');
  process.env['JAVA_HOME'] =
    findJdk() ??
    fail(
      `Install JDK ${OLDEST_JDK} or later and set JAVA_HOME, or install micromamba to fetch it.`,
    );
}

export function maven(...args: string[]): void {
  provideJdk();
  provide('mvn', { conda: 'maven' });
  run('mvn', '--batch-mode', '--no-transfer-progress', '-f', 'android/jvm', ...args);
}

/** Compiles the host's core with the rig's driver, and lists its libraries. */
export function buildRig(): void {
  maven('--quiet', '-pl', 'core', 'test-compile');
}

function findAapt(): { aapt2: string; framework: string } | undefined {
  const sdk = process.env['ANDROID_HOME'];
  const [aapt2] = globSync(['/usr/bin/aapt2', ...(sdk ? [`${sdk}/build-tools/*/aapt2`] : [])])
    .sort()
    .reverse();
  const debian = '/usr/share/android-framework-res/framework-res.apk';
  const framework = [`${sdk}/platforms/android-36/android.jar`, debian].find((path) =>
    existsSync(path),
  );
  return aapt2 && framework ? { aapt2, framework } : undefined;
}

/** Checks the manifest and the resources with aapt2, and links them for Robolectric. */
export function linkResources(): void {
  if (!findAapt()) debianInstall('aapt', 'android-framework-res');
  const { aapt2, framework } =
    findAapt() ??
    fail('Install aapt2 (`apt install aapt android-framework-res`), or set ANDROID_HOME.');
  mkdirSync(RESOURCES, { recursive: true });
  // This does the work of Gradle's manifest merger. It also drops queries and extraction rules, which
  // Debian's framework (API 29) does not know.
  const manifest = readFileSync('android/app/src/main/AndroidManifest.xml', 'utf8')
    .replace('<manifest ', '<manifest package="app.holdfast" ')
    .replace(/<(provider|queries)\b.*?<\/\1>|<[^<>]*tools:node="remove" \/>/gs, '')
    .replace(/android:dataExtractionRules=".*"/, '');
  const at = (name: string): string => join(RESOURCES, name);
  writeFileSync(at('AndroidManifest.xml'), manifest);
  run(aapt2, 'compile', '--dir', 'android/app/src/main/res', '-o', at('app.zip'));
  run(aapt2, 'compile', '--dir', 'android/jvm/library-themes', '-o', at('themes.zip'));
  const sdk = ['--min-sdk-version', '24', '--target-sdk-version', '36'];
  const outputs = ['-o', at('resources.apk'), '--java', at('java')];
  const inputs = ['-I', framework, '--manifest', at('AndroidManifest.xml')];
  run(aapt2, 'link', ...inputs, ...sdk, ...outputs, at('app.zip'), at('themes.zip'));
}
