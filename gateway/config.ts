import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import type { AgentRegistry } from './agents/agent-registry.ts';
import { realFolder } from './agents/folders.ts';
import { PRESET_IDS, PRESETS } from './agents/presets.ts';
import { ConfiguredAgents, type AgentEntry, type AgentSource } from './configured-agents.ts';
import { messageOf, SetupError } from './errors.ts';

const KINDS = ['agent', 'acp', 'exec', 'openai', 'demo'] as const;
const nonEmpty = z.string().trim().min(1, 'must not be empty');

const Address = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.literal('loopback')]);

/** A list of addresses and ranges, or one text of them with commas. */
const Proxies = z
  .union([z.boolean(), z.string(), z.array(z.string())])
  .default(false)
  .transform((value, context) => {
    if (typeof value === 'boolean') return value ? ['loopback'] : [];
    const entries =
      String(value)
        .toLowerCase()
        .replaceAll('localhost', 'loopback')
        .match(/[^\s,]+/g) ?? [];
    for (const entry of entries) {
      // A range of all addresses would let anyone choose the address that they are limited by.
      if (Address.safeParse(entry).success && !entry.endsWith('/0')) continue;
      context.addIssue(`${entry} is not a proxy's IP address or range, such as 10.0.0.0/8`);
    }
    return [...entries];
  });

const PresetName = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(
    z.enum(PRESET_IDS, {
      error: ({ input }) => `"${input}" is not one of ${PRESET_IDS.join(', ')}`,
    }),
  );

const programName = (command: string): string =>
  command.replace(/\s.*/s, '').replace(/.*\/|["']/g, '');

/** One agent's settings. A folder is relative to `base`. */
function agentSchema(base: string): z.ZodType<Omit<AgentEntry, 'id'>> {
  const folder = nonEmpty.transform((path, context) => {
    const real = realFolder(resolve(base, path.replace(/^~(?=\/|$)/, homedir())));
    if (!real) context.addIssue(`${path} is not a folder`);
    return real ?? path;
  });
  return z
    .strictObject({
      name: nonEmpty.optional(),
      agent: PresetName.optional(),
      acp: nonEmpty.optional(),
      exec: nonEmpty.optional(),
      openai: nonEmpty
        .pipe(z.url({ protocol: /^https?$/, error: 'must be an http(s) URL' }))
        .optional(),
      model: nonEmpty.optional(),
      keyVariable: nonEmpty.default('OPENAI_API_KEY'),
      demo: z.literal(true).optional(),
      folder: folder.prefault('.'),
      roots: z.array(folder).default([]),
    })
    .refine((agent) => KINDS.filter((kind) => agent[kind]).length === 1, {
      error: `needs exactly one of ${KINDS.join(', ')}`,
    })
    .refine(({ openai, model }) => Boolean(openai) === Boolean(model), {
      error: 'openai and model go together',
      path: ['model'],
    })
    .transform(({ name, agent, acp, exec, openai, model, keyVariable, folder, roots }) => {
      const entry = (fallback: string, source: AgentSource): Omit<AgentEntry, 'id'> => ({
        name: name ?? fallback,
        source,
        folder,
        roots,
      });
      if (agent) return entry(PRESETS[agent].name, { kind: 'preset', preset: agent });
      if (acp) return entry(programName(acp), { kind: 'acp', command: acp });
      if (exec) return entry(programName(exec), { kind: 'exec', command: exec });
      if (openai && model) return entry(model, { kind: 'openai', url: openai, model, keyVariable });
      return entry('Demo (scripted)', { kind: 'demo' });
    });
}

function parse<T>(schema: z.ZodType<T>, value: unknown, where: (key: string) => string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const lines = result.error.issues.map(
    ({ path, message }) => `${where(path.join('.'))}: ${message}`,
  );
  throw new SetupError(lines.join('\n'));
}

/** The flags of `holdfast serve` that choose agents. */
export interface AgentFlags {
  readonly config?: string;
  readonly agent?: readonly string[];
  readonly acp?: string;
  readonly exec?: string;
  readonly openai?: string;
  readonly model?: string;
  readonly root?: readonly string[];
}

/** The agents that the flags or the config file name. Relative paths start at `cwd`. */
export function readAgents(flags: AgentFlags, cwd: string): AgentEntry[] {
  return flags.config === undefined ? readFlags(flags, cwd) : readFile(resolve(cwd, flags.config));
}

/** The same agents, ready to serve. */
export function loadAgents(flags: AgentFlags, cwd: string): AgentRegistry {
  return new ConfiguredAgents(readAgents(flags, cwd)).registry;
}

/** An `--agent` has its own name as its id. The agent of any other flag is `default`, and is first. */
function readFlags(
  { agent = [], acp, exec, openai, model, root }: AgentFlags,
  cwd: string,
): AgentEntry[] {
  const flag = (key: string): string =>
    key ? `--${key.replace(/^roots.*/, 'root')}` : 'The command';
  const entry = (id: string, settings: object): AgentEntry => ({
    id,
    ...parse(agentSchema(cwd), { ...settings, roots: root }, flag),
  });
  const ids = new Set(parse(z.array(PresetName), agent, () => '--agent'));
  const presets = [...ids].map((id) => entry(id, { agent: id }));
  if ((acp ?? exec ?? openai) !== undefined) {
    return [entry('default', { acp, exec, openai, model }), ...presets];
  }
  if (presets.length === 0) return [entry('default', { demo: true, model })];
  if (model === undefined) return presets;
  throw new SetupError("--model: goes with --openai. Choose a coding agent's model in the app.");
}

/** The flags of `holdfast serve` that name its proxies. */
export interface ProxyFlags {
  readonly config?: string;
  /** True for a proxy on this machine. */
  readonly trustProxy?: true | readonly string[];
}

/** The proxies that the flag and the config file name, as Fastify takes them. */
export function loadTrustedProxies({ config, trustProxy }: ProxyFlags, cwd: string): string[] {
  const flagged = parse(Proxies, trustProxy, () => '--trust-proxy');
  if (config === undefined) return flagged;
  const file = resolve(cwd, config);
  const schema = z.object({ trustProxy: Proxies });
  return [...flagged, ...parse(schema, readJson(file), () => `${file}: trustProxy`).trustProxy];
}

function readJson(file: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new SetupError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

function readFile(file: string): AgentEntry[] {
  const id = z
    .string()
    .regex(/^[a-z][\w-]{0,63}$/i, 'must be a letter, then letters, digits, _ or -');
  const schema = z
    .strictObject({
      default: nonEmpty.optional(),
      trustProxy: Proxies,
      agents: z.record(id, agentSchema(dirname(file))),
    })
    .refine(({ agents }) => Object.keys(agents).length > 0, { error: 'is empty', path: ['agents'] })
    .refine((all) => !all.default || Object.hasOwn(all.agents, all.default), {
      error: 'names no agent',
      path: ['default'],
    });
  const config = parse(schema, readJson(file), (key) => (key ? `${file}: ${key}` : file));
  const agents = Object.entries(config.agents).map(([id, agent]) => ({ id, ...agent }));
  return agents.sort((a, b) => +(b.id === config.default) - +(a.id === config.default));
}
