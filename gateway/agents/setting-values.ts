import type { Setting, SettingValues } from '../../src/protocol/agent-options.ts';

/** The settings with the given values in force. */
export function withValues(settings: readonly Setting[], values: SettingValues): Setting[] {
  return settings.map((setting) =>
    Object.hasOwn(values, setting.id) ? { ...setting, value: `${values[setting.id]}` } : setting,
  );
}

/** Throws a sentence for the user, unless the settings offer every one of the values. */
export function checkOffered(settings: readonly Setting[], values: SettingValues): void {
  for (const [id, value] of Object.entries(values)) {
    const setting = settings.find((each) => each.id === id);
    if (!setting) throw new Error(`The agent has no setting named "${id}"`);
    if (!setting.options.some((option) => option.id === value)) {
      throw new Error(`The agent does not offer "${value}" for ${setting.name}. Choose another`);
    }
  }
}
