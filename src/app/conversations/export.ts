import type { Message } from '../storage/records';
import type { ReplyPart } from '../storage/reply-part';
import { partsOf } from '../tasks/reply';

/** A fence that no run of backticks in the text can close. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

function blocksOf(part: ReplyPart): string[] {
  switch (part.kind) {
    case 'text':
      return [part.text.trim()];
    case 'thinking':
    case 'notice':
      return [];
    case 'tool':
      return [
        `**${part.title}**`,
        ...[part.input, part.output].flatMap((text) => (text ? fenced(text) : [])),
      ];
    case 'plan':
      return [
        part.items
          .map(({ text, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${text}`)
          .join('\n'),
      ];
    case 'ask':
      return part.questions.map(({ title }) => `> ${title}`);
  }
}

/** A conversation as a Markdown document. */
export function toMarkdown(title: string, messages: readonly Message[]): string {
  const blocks = messages.flatMap((message) => {
    if (message.role === 'assistant')
      return [`## ${$localize`Agent`}`, ...partsOf(message).flatMap(blocksOf)];
    const { text, attachments, parts, outcome } = message;
    const ending =
      outcome?.kind === 'failed' ? `${$localize`Failed`}: ${outcome.error}` : $localize`Stopped`;
    const files = attachments.map(({ name }) => `- ${name}`).join('\n');
    return [
      `## ${$localize`You`}`,
      text,
      files,
      ...parts.flatMap(blocksOf),
      outcome ? `> ${ending}` : '',
    ];
  });
  return `${[`# ${title}`, ...blocks].filter(Boolean).join('\n\n')}\n`;
}
