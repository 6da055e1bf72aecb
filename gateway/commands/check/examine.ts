import { ServerInfo } from '../../../src/protocol/task-api.ts';
import { messageOf } from '../../errors.ts';
import { AGENT_SESSIONS, AGENTS, FOLDERS, OPTIONS } from './agent-features.ts';
import { CHANGING } from './conversation-changes.ts';
import { READING } from './conversation-tasks.ts';
import { CORE } from './core.ts';
import { expect, Lacking, Skipped, type FeatureSection, type Probe } from './probe.ts';
import { ANSWERS, ATTACHMENTS, CANCEL, PAIR, STATUS } from './task-features.ts';
import { Trial, type Target } from './trial.ts';

/** What one probe found. Only `FAILED` is a breach of the protocol. */
export interface Finding {
  readonly section: string;
  readonly verdict: 'ok' | 'FAILED' | 'lacking' | 'skipped';
  readonly name: string;
  readonly reason?: string;
}

const INFO: Probe = {
  name: 'GET /info',
  without: 'the app uses no route but POST /message, and Stop only stops listening',
  async test(trial) {
    const { protocols, features } = await trial.remote.json(ServerInfo, 'GET info');
    expect(protocols.includes('task'), '`protocols` does not hold `task`');
    trial.features = features;
  },
};

/** `conversations` is last, because it ends by deleting the conversation that the others use. */
const FEATURES: readonly FeatureSection[] = [
  PAIR,
  AGENTS,
  STATUS,
  CANCEL,
  ANSWERS,
  ATTACHMENTS,
  FOLDERS,
  AGENT_SESSIONS,
  OPTIONS,
  {
    feature: 'conversations',
    without: 'each device knows only the tasks that it sent',
    probes: [...READING, ...CHANGING],
  },
];

/** Tests a server, feature by feature, and then removes what it made there. */
export async function* examine(target: Target): AsyncGenerator<Finding> {
  const finished = new AbortController();
  const signal = AbortSignal.any([finished.signal, ...(target.signal ? [target.signal] : [])]);
  const trial = new Trial({ ...target, signal });
  try {
    // The features are read first, so that the clean-up knows what it may use.
    const info = await findingOf('core', INFO, trial);
    const sound = yield* runSection('core', CORE, trial);
    if (!sound) return yield { ...NOT_TRIED, section: 'core', name: 'The optional features' };
    yield info;
    for (const { feature: section, without, probes } of FEATURES) {
      if (trial.offers(section)) yield* runSection(section, probes, trial);
      else yield absenceOf(section, without);
    }
  } finally {
    finished.abort();
    await trial.cleanUp();
  }
}

const NOT_TRIED = { verdict: 'skipped', reason: 'an earlier test did not pass' } as const;

function absenceOf(section: string, without: string | undefined): Finding {
  const [name, reason] = [`\`${section}\``, 'it is not in `features`'];
  return without
    ? { section, name, verdict: 'lacking', reason: `${reason}. Without it, ${without}` }
    : { section, name, verdict: 'skipped', reason };
}

/** Runs probes in order. Returns whether the essential ones passed. */
async function* runSection(
  section: string,
  probes: readonly Probe[],
  trial: Trial,
): AsyncGenerator<Finding, boolean> {
  let sound = true;
  for (const probe of probes) {
    const finding: Finding = sound
      ? await findingOf(section, probe, trial)
      : { ...NOT_TRIED, section, name: probe.name };
    if (probe.essential && finding.verdict !== 'ok') sound = false;
    yield finding;
  }
  return sound;
}

async function findingOf(section: string, probe: Probe, trial: Trial): Promise<Finding> {
  const { name, without } = probe;
  try {
    await probe.test(trial);
    return { section, name, verdict: 'ok' };
  } catch (error) {
    trial.target.signal?.throwIfAborted();
    const late = error instanceof Error && error.name === 'TimeoutError';
    const reason = late ? 'it did not answer in time' : messageOf(error);
    if (error instanceof Skipped) return { section, name, verdict: 'skipped', reason };
    if (error instanceof Lacking) return { section, name, verdict: 'lacking', reason };
    return without
      ? { section, name, verdict: 'lacking', reason: `${reason}. Without it, ${without}` }
      : { section, name, verdict: 'FAILED', reason };
  }
}
