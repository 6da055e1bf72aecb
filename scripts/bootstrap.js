// Every npm script starts here: it provides Node and the packages, then runs `scripts/<name>.ts`.
// This one file is JavaScript because it must run on a Node too old for TypeScript.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';

const OLDEST_NODE = '24.15.0';
const OWN_NODE = resolve('.tools/node');
const shell = process.platform === 'win32';

/** @type {(message: string) => never} */
const fail = (message) => {
  console.error(message);
  process.exit(1);
};

/** @returns {string} the path of a Node that is new enough */
function provideNode() {
  if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0) {
    return process.execPath;
  }
  const node = resolve(OWN_NODE, shell ? 'node.exe' : 'bin/node');
  if (!existsSync(node)) {
    console.error(`Node ${process.versions.node} is too old. Fetching Node 24 into .tools/node.`);
    const from = ['-c', 'conda-forge', '--override-channels', `nodejs>=${OLDEST_NODE},<25`];
    spawnSync('micromamba', ['create', '-y', '-q', '-p', OWN_NODE, ...from], { stdio: 'inherit' });
  }
  return existsSync(node)
    ? node
    : fail(`Install Node ${OLDEST_NODE} or later (https://nodejs.org), or micromamba to fetch it.`);
}

/** @type {(path: string) => Record<string, { version?: string, optional?: boolean }>} */
const packagesOf = (path) =>
  existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};

function providePackages() {
  const installed = packagesOf('node_modules/.package-lock.json');
  const current = Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => !path || optional || installed[path]?.version === version,
  );
  if (current) return;
  console.error('Installing packages.');
  const flags = ['--include=dev', '--global=false', '--no-audit', '--no-fund'];
  if (spawnSync('npm', ['ci', ...flags], { stdio: 'inherit', shell }).status !== 0) {
    fail('Failed: npm ci');
  }
}

const [name, ...args] = process.argv.slice(2);
// npm also runs `prepare` after an install in the checkout itself, where there is nothing to pack.
const installing = /^(ci|install)$/.test(process.env['npm_command'] ?? '');
if (name === 'prepare' && installing && process.env['INIT_CWD'] === process.cwd()) process.exit();

const node = provideNode();
process.env['PATH'] = [dirname(node), resolve('node_modules/.bin'), process.env['PATH']].join(
  delimiter,
);
providePackages();

const script = spawn(node, [`scripts/${name}.ts`, ...args], { stdio: 'inherit' });
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'])) {
  process.on(signal, () => script.kill(signal));
}
script.on('exit', (code) => process.exit(code ?? 1));
