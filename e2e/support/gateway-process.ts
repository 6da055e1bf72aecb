import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const CLI = fileURLToPath(new URL('../../gateway/cli.ts', import.meta.url));
const PAIRING_LINK = /(http:\/\/\S+\/)#pair=(\S+)\n/;

interface Surroundings {
  /** The program of its first start, if that is not this checkout's. */
  readonly cli?: string;
  /** By default, its data folder. */
  readonly cwd?: string;
  /** Replaces the test's own environment. */
  readonly env?: NodeJS.ProcessEnv;
}

/** The real gateway, started from its command line on a data folder of its own. */
export class GatewayProcess {
  /** The owner's token, for a test that speaks to the gateway itself. */
  readonly token = 'owner-token-for-tests';
  /** Where it listens. It changes with each start. */
  url = '';
  /** The pairing code that it printed last. */
  code = '';
  /** All that it has printed, over every start. */
  output = '';
  readonly data: string;
  readonly #flags: readonly string[];
  readonly #surroundings: Surroundings;
  #child?: ChildProcess;

  private constructor(data: string, flags: readonly string[], surroundings: Surroundings) {
    this.data = data;
    this.#flags = flags;
    this.#surroundings = surroundings;
  }

  /** `flags` choose the agent. */
  static async start(
    flags: readonly string[],
    surroundings: Surroundings = {},
  ): Promise<GatewayProcess> {
    const data = await mkdtemp(join(tmpdir(), 'holdfast-e2e-'));
    const gateway = new GatewayProcess(data, flags, surroundings);
    await gateway.restart(surroundings.cli);
    return gateway;
  }

  /** Starts it on the same data, killing it first if it is running. */
  async restart(cli = CLI): Promise<void> {
    await this.kill();
    const args = [cli, 'serve', '--port', '0', '--data', this.data, ...this.#flags];
    const { cwd = this.data, env = process.env } = this.#surroundings;
    // A test must not ask the machine's own bus to keep it awake.
    const DBUS_SYSTEM_BUS_ADDRESS = `unix:path=${this.data}/no-bus`;
    const child = spawn(process.execPath, args, {
      cwd,
      env: { ...env, DBUS_SYSTEM_BUS_ADDRESS, HOLDFAST_TOKEN: this.token },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.#child = child;
    const from = this.output.length;
    const ready = Promise.withResolvers<RegExpExecArray>();
    const collect = (text: string) => {
      this.output += text;
      const link = PAIRING_LINK.exec(this.output.slice(from));
      if (link) ready.resolve(link);
    };
    child.stdout.setEncoding('utf8').on('data', collect);
    child.stderr.setEncoding('utf8').on('data', collect);
    child.on('exit', () => ready.reject(new Error(`The gateway did not start:\n${this.output}`)));
    [, this.url, this.code] = await ready.promise;
  }

  /** Null until it has exited by itself. */
  get exitCode(): number | null {
    return this.#child?.exitCode ?? null;
  }

  signal(name: NodeJS.Signals): void {
    this.#child?.kill(name);
  }

  /** Ends it with SIGKILL. */
  async kill(): Promise<void> {
    const child = this.#child;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  /** Makes another pairing code, as `holdfast pair` does. */
  async newCode(user?: string): Promise<string> {
    const args = [CLI, 'pair', '--data', this.data, ...(user ? ['--user', user] : [])];
    const { stdout } = await promisify(execFile)(process.execPath, args);
    return PAIRING_LINK.exec(stdout)![2];
  }

  /** The id of the task that it started last, from its log. */
  lastTaskId(): string {
    return [...this.output.matchAll(/"task_id":"(.+?)"/g)].at(-1)![1];
  }

  /** Reads one of its routes as the owner. */
  async get(path: string): Promise<any> {
    const headers = { authorization: `Bearer ${this.token}` };
    return (await fetch(this.url + path, { headers })).json();
  }

  /** Posts to one of its routes as the owner, as another client would. */
  post(path: string, body: object): Promise<Response> {
    return fetch(this.url + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async close(): Promise<void> {
    await this.kill();
    await rm(this.data, { recursive: true, force: true });
  }
}
