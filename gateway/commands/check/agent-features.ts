import * as z from 'zod/mini';
import { Command, Setting } from '../../../src/protocol/agent-options.ts';
import { AgentInfo, AgentSession, Folder } from '../../../src/protocol/task-api.ts';
import { expect, needsAgent, skipUnless, type FeatureSection } from './probe.ts';
import type { Route } from './remote.ts';
import type { Trial } from './trial.ts';

/** The app drops an entry that it cannot read. The check must not, so it has lists of its own. */
const Options = z.object({ settings: z.array(Setting), commands: z.array(Command) });

function agentRoute({ agent }: Trial, path: string): Route {
  skipUnless(agent, 'the server lists no agent');
  return `GET agents/${encodeURIComponent(agent.id)}/${path}`;
}

export const AGENTS: FeatureSection = {
  feature: 'agents',
  without: 'there is no choice of agent',
  probes: [
    {
      name: 'GET /agents',
      async test(trial) {
        const agents = await trial.remote.json(z.array(AgentInfo), 'GET agents');
        const chosen = agents.find(({ id }) => id === trial.target.agent);
        trial.agent = chosen ?? agents.find((agent) => agent.default) ?? agents[0];
        expect(trial.agent, 'the list is empty');
        expect(new Set(agents.map(({ id }) => id)).size === agents.length, 'an id is used twice');
      },
    },
  ],
};

export const FOLDERS: FeatureSection = {
  feature: 'folders',
  probes: [
    {
      name: 'GET /agents/:id/folders',
      async test(trial) {
        await trial.remote.json(z.array(Folder), agentRoute(trial, 'folders'));
      },
    },
  ],
};

export const AGENT_SESSIONS: FeatureSection = {
  feature: 'agent_sessions',
  probes: [
    {
      name: 'GET /agents/:id/sessions',
      async test(trial) {
        await trial.remote.json(z.array(AgentSession), agentRoute(trial, 'sessions'));
      },
    },
  ],
};

export const OPTIONS: FeatureSection = {
  feature: 'options',
  probes: [
    {
      name: 'GET /agents/:id/options',
      essential: true,
      test: async (trial) => void (await trial.remote.json(Options, agentRoute(trial, 'options'))),
    },
    {
      name: 'A message with a setting that the agent refuses does not run',
      async test(trial) {
        const { settings } = await trial.remote.json(Options, agentRoute(trial, 'options'));
        const mode = settings.find(({ category }) => category === 'mode');
        skipUnless(mode, 'the agent has no modes');
        const stream = await trial.send(trial.message({ settings: { [mode.id]: trial.marker } }));
        expect(stream.outcome !== 'end' && !stream.text, 'it ran in another mode');
      },
    },
    needsAgent('Forms, steering and the agent’s own turns', 'does those on request'),
  ],
};
