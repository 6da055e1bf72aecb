// `npm start -- [flags]`: the gateway, serving an up-to-date web build.
import { buildWeb } from './lib/web-build.ts';

buildWeb();
// npm runs scripts in the project's root, but paths in the flags start where the user is.
process.chdir(process.env['INIT_CWD'] ?? '.');
process.argv.splice(2, 0, 'serve');
await import('../gateway/cli.ts');
