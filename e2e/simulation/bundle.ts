import { build, type Plugin } from 'esbuild';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { withBug } from '../chaos/planted-bugs.ts';

/** The modules that need a browser or a phone. The last two are never called. */
const STAND_INS = /^@capacitor\/app$|^@aparajita\/capacitor-secure-storage$|\/tab-lock$/;
const UNUSED = /\/(native|web)-sqlite$/;

/** Joins the app's services, the gateway and the simulation into one module, and returns its path. */
export async function bundle(bug?: string): Promise<string> {
  const outfile = resolve('.tools/simulation', `${bug ?? 'sound'}-${process.pid}.mjs`);
  const sources = bug ? withBug(bug) : new Map<string, string>();
  const plugin: Plugin = {
    name: 'simulation',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: STAND_INS }, () => ({
        path: join(import.meta.dirname, 'platform/browser.ts'),
      }));
      onResolve({ filter: UNUSED }, () => ({ external: true }));
      onLoad({ filter: /\.ts$/ }, ({ path }) => ({
        contents: sources.get(path) ?? readFileSync(path),
        loader: 'ts',
      }));
    },
  };
  await build({
    entryPoints: [join(import.meta.dirname, 'run.ts')],
    ...{ outfile, bundle: true, platform: 'node', format: 'esm', packages: 'external' },
    tsconfigRaw: {
      compilerOptions: { experimentalDecorators: true, useDefineForClassFields: true },
    },
    plugins: [plugin],
  });
  return outfile;
}
