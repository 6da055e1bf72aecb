import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { AcpAgent } from './agents/acp/acp-agent.ts';
import { AgentRegistry, type NamedAgent } from './agents/agent-registry.ts';
import type { Agent } from './agents/agent.ts';
import { ChatCompletionsAgent } from './agents/chat-completions/chat-completions-agent.ts';
import { DemoAgent } from './agents/demo.ts';
import { ExecAgent } from './agents/exec.ts';
import { realFolder } from './agents/folders.ts';
import { messageOf, SetupError } from './errors.ts';

const KINDS = ['acp', 'exec', 'openai', 'demo'] as const;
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

/** One agent's settings. A folder is relative to `base`. */
function agentSchema(base: string): z.ZodType<Omit<NamedAgent, 'id'>> {
  const folder = nonEmpty.transform((path, context) => {
    const real = realFolder(resolve(base, path.replace(/^~(?=\/|$)/, homedir())));
    if (!real) context.addIssue(`${path} is not a folder`);
    return real ?? path;
  });
  return z
    .strictObject({
      name: nonEmpty.optional(),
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
    .transform(({ name, acp, exec, openai, model, keyVariable, folder, roots }) => {
      const named = (fallback: string, agent: Agent): Omit<NamedAgent, 'id'> => ({
        name: name ?? fallback,
        agent,
        folder,
        roots,
      });
      const program = (command: string): string =>
        command.replace(/\s.*/s, '').replace(/.*\/|["']/g, '');
      if (acp) return named(program(acp), new AcpAgent(acp, folder));
      if (exec) return named(program(exec), new ExecAgent(exec));
      if (openai && model)
        return named(model, new ChatCompletionsAgent(openai, model, process.env[keyVariable]));
      return named('Demo (scripted)', new DemoAgent());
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
  readonly acp?: string;
  readonly exec?: string;
  readonly openai?: string;
  readonly model?: string;
  readonly root?: readonly string[];
}

/** The agents that the flags or the config file name. Relative paths start at `cwd`. */
export function loadAgents(
  { config, acp, exec, openai, model, root }: AgentFlags,
  cwd: string,
): AgentRegistry {
  if (config !== undefined) return loadFile(resolve(cwd, config));
  const demo = (acp ?? exec ?? openai) === undefined || undefined;
  const settings = { acp, exec, openai, model, demo, roots: root };
  const flag = (key: string): string =>
    key ? `--${key.replace(/^roots.*/, 'root')}` : 'The command';
  return new AgentRegistry([{ id: 'default', ...parse(agentSchema(cwd), settings, flag) }]);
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

function loadFile(file: string): AgentRegistry {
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
  return new AgentRegistry(
    agents.sort((a, b) => +(b.id === config.default) - +(a.id === config.default)),
  );
}
