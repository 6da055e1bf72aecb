import * as z from 'zod/mini';
import { lenient, listOf } from './lenient.ts';

const text = z.string();

/** Something that the user can choose for an agent. */
export const Setting = z.object({
  id: text,
  name: text,
  /** `mode`, `model`, `thought_level`, or a word of the agent's own. */
  category: z.catch(text, ''),
  /** The id of the option that is in force. */
  value: text,
  options: listOf(z.object({ id: text, label: text, description: lenient(text) })),
});
export type Setting = z.infer<typeof Setting>;

/** The chosen option of each setting, by the setting's id. */
export const SettingValues = z.record(text, text);
export type SettingValues = z.infer<typeof SettingValues>;

/** A slash command. Its `name` has no slash, and `hint` describes what may follow it. */
export const Command = z.object({ name: text, description: lenient(text), hint: lenient(text) });
export type Command = z.infer<typeof Command>;

/** How many tokens of the model's context are used, and what the conversation has cost so far. */
export const Usage = z.object({
  used: z.number(),
  /** Zero if the agent does not say. */
  size: z.catch(z.number(), 0),
  cost: lenient(z.object({ amount: z.number(), currency: text })),
});
export type Usage = z.infer<typeof Usage>;

/** `GET /agents/:id/options?folder=`. */
export const AgentOptions = z.object({ settings: listOf(Setting), commands: listOf(Command) });
export type AgentOptions = z.infer<typeof AgentOptions>;

/** `POST /conversations/:id/release`: the agent's session is closed, so the desk can take it up. */
export const Release = z.object({
  /** The shell command that resumes it, if the agent has one. */
  command: lenient(text),
  folder: lenient(text),
});
export type Release = z.infer<typeof Release>;
