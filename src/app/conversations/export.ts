import type { PlanItem } from '../../protocol/task-events';
import { answerWords } from '../chat/parts/answer-words';
import { lateWords, noticeWords, outcomeCause, outcomeHeadline } from '../chat/status/ending-words';
import { plainTerminalText } from '../markdown/terminal-text';
import type { Message } from '../storage/records';
import type { AskPart, ReplyPart } from '../storage/reply-part';
import { partsOf, textOf } from '../tasks/reply/reply';

/** Wraps text in a code fence that is longer than any run of backticks inside it. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

function quoted(text: string): string {
  return text.replace(/^/gm, '> ');
}

function checklistLine({ text, status }: PlanItem): string {
  return `- [${status === 'completed' ? 'x' : ' '}] ${text}`;
}

function askBlocks({ questions, choices }: AskPart): string[] {
  return questions.flatMap((question, at) => {
    const answer = answerWords(question, choices?.[at]);
    return [quoted(question.title), answer && quoted($localize`Answer: ${answer}:INTERPOLATION:`)];
  });
}

function blocksOf(part: ReplyPart): string[] {
  switch (part.kind) {
    case 'text':
      return [plainTerminalText(part.text).trim()];
    case 'thinking':
      return [];
    case 'notice':
      return [quoted(noticeWords(part))];
    case 'tool': {
      const texts = [part.input, plainTerminalText(part.output ?? '')];
      return [
        `**${plainTerminalText(part.title)}**`,
        ...texts.flatMap((text) => (text ? fenced(text) : [])),
      ];
    }
    case 'plan':
      return [part.items.map(checklistLine).join('\n')];
    case 'ask':
      return askBlocks(part);
    case 'steer':
      return [`## ${$localize`You`}`, part.text, `## ${$localize`Agent`}`];
  }
}

/** What follows a user's message: any unfinished reply, why it ended, and any late action. */
function endingBlocks({ parts, outcome, late }: Message): string[] {
  const ending = outcome && [outcomeHeadline(outcome), outcomeCause(outcome)].filter(Boolean);
  return [
    parts.length ? `## ${$localize`Agent`}` : '',
    ...parts.flatMap(blocksOf),
    ending ? quoted(ending.join(': ')) : '',
    textOf(parts).trim() ? quoted($localize`The reply above is unfinished.`) : '',
    late ? quoted(lateWords(late)) : '',
  ];
}

/** A conversation as a Markdown document. */
export function toMarkdown(title: string, messages: readonly Message[]): string {
  const blocks = [`# ${title}`];
  let ending: string[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') {
      blocks.push(`## ${$localize`Agent`}`, ...partsOf(message).flatMap(blocksOf));
    } else {
      const files = message.attachments.map(({ name }) => `- ${name}`).join('\n');
      blocks.push(...ending, `## ${$localize`You`}`, message.text, files);
      ending = endingBlocks(message);
    }
  }
  return `${[...blocks, ...ending].filter(Boolean).join('\n\n')}\n`;
}
