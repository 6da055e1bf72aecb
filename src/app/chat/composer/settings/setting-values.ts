import type { Setting, SettingValues } from '../../../../protocol/agent-options';

/** These are in plain view, so a message names their values even if the user has left them alone. */
const ALWAYS_SENT = ['mode', 'model'];

/** These say nothing of what the agent may do without asking. */
const HARMLESS = ['model', 'thought_level'];

/**
 * The ids of the modes that are known to ask before they act, and of those that only read. ACP does
 * not say what a mode allows, so any other is taken to skip approvals.
 */
const ASKING_MODE = /^(default|manual|ask)$/i;
const READING_MODE = /^(plan|architect|read[-_]?only)$/i;

/**
 * What a new chat starts with: the user's last choices that the agent still offers. A mode that may
 * skip approvals has to be chosen for each conversation, so one that asks takes its place, unless it
 * is the agent's own default.
 */
export function suggestedValues(offered: readonly Setting[], last: SettingValues): SettingValues {
  const entries = withChosen(offered, last).flatMap((setting, at) => {
    const { id, category, value, options } = setting;
    if (value === offered[at]?.value || !isOffered(setting)) return [];
    const isSafe =
      HARMLESS.includes(category) || ASKING_MODE.test(value) || READING_MODE.test(value);
    const suggested = isSafe ? value : options.find((each) => ASKING_MODE.test(each.id))?.id;
    return suggested === undefined ? [] : [[id, suggested]];
  });
  return Object.fromEntries(entries);
}

/** The agent's settings, each with the user's choice as its value where there is one. */
export function withChosen(offered: readonly Setting[], chosen: SettingValues): Setting[] {
  const values = new Map(Object.entries(chosen));
  return offered.map((setting) => ({ ...setting, value: values.get(setting.id) ?? setting.value }));
}

/**
 * The values that a message carries. The agent's default may have changed since it was fetched, and
 * naming the mode that is shown keeps the task from running in another.
 */
export function valuesToSend(offered: readonly Setting[], chosen: SettingValues): SettingValues {
  if (offered.length === 0) return chosen;
  const isSent = (setting: Setting): boolean =>
    Object.hasOwn(chosen, setting.id) ||
    (ALWAYS_SENT.includes(setting.category) && isOffered(setting));
  const sent = withChosen(offered, chosen).filter(isSent);
  return Object.fromEntries(sent.map(({ id, value }) => [id, value]));
}

/** Whether a setting's value is one of its options. */
export function isOffered({ value, options }: Setting): boolean {
  return options.some(({ id }) => id === value);
}

/** The agent's name for a setting's value. */
export function valueLabel({ value, options }: Setting): string {
  return options.find(({ id }) => id === value)?.label ?? value;
}
