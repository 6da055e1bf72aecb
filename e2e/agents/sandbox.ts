import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { PRESETS, type PresetId } from '../../gateway/agents/presets.ts';
import { furnishHome, write } from './home.ts';
import { ScriptedModel } from './model/scripted-model.ts';
import * as setups from './offline-setups.ts';
import * as toolboxes from './toolboxes.ts';

const PROGRAMS = join(import.meta.dirname, 'installed/node_modules/.bin');

/** A real agent's surroundings: an empty home, a folder to work in, and a scripted model. */
export interface Sandbox extends AsyncDisposable {
  /** The shell command that starts the agent on ACP. */
  readonly command: string;
  /** The agent's whole environment. */
  readonly env: Record<string, string>;
  readonly folder: string;
  readonly model: ScriptedModel;
  /** The path of a file in `folder`, which is written if `content` is given. */
  file(name: string, content?: string | Buffer): string;
}

function requireIsolation(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some((address) => !address?.internal)) {
    throw new Error('Real agents run only with no network. Start this with e2e/agents/offline.sh.');
  }
  if (!existsSync(PROGRAMS)) throw new Error('Install the agents: npm run test:agents -- --list');
}

/** With `loggedIn` false, the agent has no settings and no key, as just after its install. */
export async function openSandbox(id: PresetId, { loggedIn = true } = {}): Promise<Sandbox> {
  requireIsolation();
  const root = realpathSync(mkdtempSync(join(tmpdir(), `holdfast-${id}-`)));
  const folder = join(root, 'project');
  mkdirSync(folder);

  const model = new ScriptedModel(toolboxes[id]);
  const server = await model.listen();
  const setup = loggedIn ? setups[id](server.url.slice(0, -1)) : { env: {}, files: {} };
  const env = furnishHome(join(root, 'home'), setup);
  return {
    command: PRESETS[id].command,
    env: { ...env, PATH: PROGRAMS + delimiter + env['PATH'] },
    folder,
    model,
    file(name, content) {
      if (content !== undefined) write(join(folder, name), content);
      return join(folder, name);
    },
    async [Symbol.asyncDispose]() {
      await server.close();
      // An agent that is still exiting may write to its home once more.
      rmSync(root, { recursive: true, force: true, maxRetries: 10, retryDelay: 300 });
    },
  };
}
