import { attempt, fail, has } from './run.ts';

/** Installs Debian packages where that needs no password. It says whether it did. */
export function debianInstall(...packages: string[]): boolean {
  if (process.getuid?.() !== 0 || !has('apt-get')) return false;
  console.error(`Installing ${packages.join(', ')}.`);
  return (
    attempt('apt-get', 'update', '-qq') && attempt('apt-get', 'install', '-y', '-qq', ...packages)
  );
}

/** Installs a conda-forge package into a folder of its own, if micromamba is there. */
export function condaInstall(folder: string, spec: string): boolean {
  if (!has('micromamba')) return false;
  console.error(`Fetching ${spec} into ${folder}.`);
  const channel = ['-c', 'conda-forge', '--override-channels'];
  return attempt('micromamba', 'create', '-y', '-q', '-p', folder, ...channel, spec);
}

/** Puts a program on the `PATH`, from Debian or conda-forge. Failing that, it ends the script and names it. */
export function provide(command: string, from: { debian?: string; conda: string }): void {
  const folder = `${process.cwd()}/.tools/${command}`;
  process.env['PATH'] += `:${folder}/bin:/usr/sbin`;
  if (!has(command) && !(from.debian && debianInstall(from.debian)))
    condaInstall(folder, from.conda);
  if (!has(command)) fail(`Install ${from.conda}, or micromamba to fetch it.`);
}
