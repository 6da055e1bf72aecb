import type { Command } from '../../../../protocol/agent-options';

/** The commands that fit a message which is only the start of a command's name, best first. */
export function commandsMatching(commands: readonly Command[], text: string): Command[] {
  const typed = /^\/(\S*)$/.exec(text)?.[1]?.toLowerCase();
  if (typed === undefined) return [];
  const rankOf = ({ name }: Command): number =>
    name.toLowerCase() === typed ? 0 : name.toLowerCase().startsWith(typed) ? 1 : 2;
  // Two sources, such as a project and a plugin, can offer one name.
  const unique = new Map(commands.map((command) => [command.name, command]));
  return [...unique.values()]
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .sort((a, b) => rankOf(a) - rankOf(b));
}

/** The text that a picked command leaves in the composer, ready for its arguments. */
export function textOfCommand(name: string): string {
  return `/${name} `;
}
