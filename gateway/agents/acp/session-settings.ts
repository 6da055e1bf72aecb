import * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod/mini';
import type { Setting, SettingValues } from '../../../src/protocol/agent-options.ts';
import { lenient, listOf } from '../../../src/protocol/lenient.ts';
import { ExplainedError } from '../../errors.ts';
import { checkOffered, withValues } from '../setting-values.ts';
import type { AcpProcess } from './acp-process.ts';
import { causeOf, needsLogin } from './errors.ts';

/** A task must not run unless these are as the user chose. Others come and go with the model. */
const ESSENTIAL = ['mode', 'model', 'collaboration_mode'];

const described = { name: z.string(), description: lenient(z.string()) };

/** The two lists that came before `configOptions`. The SDK no longer has a type for `models`. */
const OlderLists = z.object({
  modes: lenient(
    z.object({
      currentModeId: z.string(),
      availableModes: listOf(z.object({ id: z.string(), ...described })),
    }),
  ),
  models: lenient(
    z.object({
      currentModelId: z.string(),
      availableModels: listOf(z.object({ modelId: z.string(), ...described })),
    }),
  ),
});

/** A session's `configOptions`, `modes` and `models`, as one list that can be changed. */
export class SessionSettings {
  /** The gateway is changing them, so an update is an echo and not the agent's own doing. */
  applying = false;
  #config: acp.SessionConfigOption[] = [];
  #older: Setting[] = [];

  get list(): Setting[] {
    const settings = this.#config.map(settingOf);
    const isNew = ({ id }: Setting): boolean =>
      !settings.some((setting) => setting.category === id || setting.id === id);
    return [...settings, ...this.#older.filter(isNew)].map(withValueOffered);
  }

  get values(): SettingValues {
    return Object.fromEntries(this.list.map(({ id, value }) => [id, value]));
  }

  /** Takes the agent's answer to `session/new` or `session/load`. */
  read(response: acp.LoadSessionResponse): void {
    this.#config = response.configOptions ?? this.#config;
    const { modes, models } = OlderLists.parse(response);
    const older = (
      id: string,
      name: string,
      value: string,
      options: Setting['options'],
    ): Setting => ({ id, name, category: id, value, options });
    const mode =
      modes &&
      older(
        'mode',
        'Mode',
        modes.currentModeId,
        modes.availableModes.map((each) => optionOf(each.id, each)),
      );
    const model =
      models &&
      older(
        'model',
        'Model',
        models.currentModelId,
        models.availableModels.map((each) => optionOf(each.modelId, each)),
      );
    if (mode || model) this.#older = [mode ?? [], model ?? []].flat();
  }

  setConfig(options: acp.SessionConfigOption[]): void {
    this.#config = options;
  }

  setMode(mode: string): void {
    this.#older = withValues(this.#older, { mode });
    this.#config = this.#config.map((option) =>
      option.type === 'select' &&
      option.category === 'mode' &&
      settingOf(option).options.some(({ id }) => id === mode)
        ? { ...option, currentValue: mode }
        : option,
    );
  }

  /**
   * Puts in force the conversation's `stored` values, and over them those now `asked` for. If the
   * agent refuses one, this restores what was in force and rejects with a sentence for the user.
   */
  async apply(
    process: AcpProcess,
    sessionId: string,
    stored: SettingValues,
    asked: SettingValues,
  ): Promise<void> {
    const before = this.values;
    const set = (id: string, value: string): Promise<void> =>
      this.#set(process, sessionId, id, value);
    this.applying = true;
    try {
      await this.#applyEach(set, stored, asked);
    } catch (error) {
      await this.#applyEach(set, before, {}).catch(() =>
        process.kill('The agent was ended, because it did not restore its settings'),
      );
      throw error;
    } finally {
      this.applying = false;
    }
  }

  async #applyEach(
    set: (id: string, value: string) => Promise<void>,
    stored: SettingValues,
    asked: SettingValues,
  ): Promise<void> {
    const categoryOf = (id: string): string => this.#find(id)?.category || id;
    // A model decides which efforts and modes there are, so it goes first and the mode goes last.
    const rank = (id: string): number =>
      ['model', '', 'mode'].indexOf(/^model?$/.exec(categoryOf(id))?.[0] ?? '');
    const wanted = Object.entries({ ...stored, ...asked }).sort(([a], [b]) => rank(a) - rank(b));
    const namesModel = Object.keys(asked).some((id) => categoryOf(id) === 'model');
    const required: [string, string][] = [];
    for (const [id, value] of wanted) {
      const setting = this.#find(id);
      const offered = setting?.options.some((option) => option.id === value);
      const dependsOnModel =
        !ESSENTIAL.includes(categoryOf(id)) && (stored[id] === value || namesModel);
      if (!offered && dependsOnModel) continue;
      checkOffered(this.list, { [id]: value });
      required.push([id, value]);
      if (setting?.value !== value) await set(id, value);
    }
    for (const [id, value] of required) {
      const setting = this.#find(id);
      if (setting && setting.value !== value) throw new Error(refusalOf(setting, value));
    }
  }

  #find(id: string): Setting | undefined {
    return this.list.find((setting) => setting.id === id);
  }

  async #set(process: AcpProcess, sessionId: string, id: string, value: string): Promise<void> {
    try {
      await process.withTimeout(
        this.#request(process.agent, sessionId, id, value),
        'change a setting',
      );
    } catch (error) {
      const setting = this.#find(id);
      if (!setting || !(error instanceof acp.RequestError) || needsLogin(error)) throw error;
      const refusal = [refusalOf(setting, value), causeOf(error)].filter(Boolean).join(': ');
      throw new ExplainedError(refusal, { cause: error });
    }
  }

  async #request(
    agent: acp.ClientContext,
    sessionId: string,
    id: string,
    value: string,
  ): Promise<void> {
    const option = this.#config.find((each) => each.id === id);
    if (option) {
      const typed =
        option.type === 'boolean' ? { type: option.type, value: value === 'true' } : { value };
      const request: acp.SetSessionConfigOptionRequest = { sessionId, configId: id, ...typed };
      this.#config = (await agent.request('session/set_config_option', request)).configOptions;
    } else {
      if (id === 'mode') await agent.request('session/set_mode', { sessionId, modeId: value });
      else await agent.request('session/set_model', { sessionId, modelId: value });
      this.#older = withValues(this.#older, { [id]: value });
    }
  }
}

function refusalOf({ name, options }: Setting, value: string): string {
  return `The agent refused "${options.find(({ id }) => id === value)?.label ?? value}" for ${name}`;
}

function optionOf(
  id: string,
  { name, description }: { name: string; description?: string | null },
): Setting['options'][number] {
  return { id, label: name, description: description ?? undefined };
}

function settingOf(option: acp.SessionConfigOption): Setting {
  const { id, name, currentValue } = option;
  const options =
    option.type === 'boolean'
      ? [optionOf('true', { name: 'On' }), optionOf('false', { name: 'Off' })]
      : option.options
          .flatMap((each) => ('group' in each ? each.options : each))
          .map((each) => optionOf(each.value, each));
  return { id, name, category: option.category ?? '', value: `${currentValue}`, options };
}

/** An agent's own configuration may name a model that is not on its list. */
function withValueOffered(setting: Setting): Setting {
  const { value, options } = setting;
  if (options.some(({ id }) => id === value)) return setting;
  return { ...setting, options: [...options, { id: value, label: value }] };
}
