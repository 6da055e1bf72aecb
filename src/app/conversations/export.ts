import type { FileDiff, PlanItem } from '../../protocol/task-events';
import { answerWords } from '../chat/parts/answer-words';
import { hunksOf } from '../chat/parts/hunks-of';
import { lateWords, noticeWords, outcomeCause, outcomeHeadline } from '../chat/status/ending-words';
import { plainTerminalText } from '../markdown/terminal-text';
import type { Message } from '../storage/records';
import type { AskPart, ReplyPart, ToolPart } from '../storage/reply-part';
import { partsOf, textOf } from '../tasks/reply/reply';
import { summaryWords } from '../workspace/changes/change-words';

/** Wraps text in a code fence that is longer than any run of backticks inside it. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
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
    return [
      quoted(question.title),
      question.markdown ?? '',
      answer && quoted($localize`Answer: ${answer}:INTERPOLATION:`),
    ];
  });
}

function patchOf(diff: FileDiff): string {
  const lines = (diff.hunks ?? hunksOf(diff)).flatMap(({ old_start, new_start, lines }) => [
    `@@ -${old_start} +${new_start} @@`,
    ...lines,
  ]);
  return [`--- ${diff.path}`, `+++ ${diff.path}`, ...lines].join('\n');
}

function toolBlocks(tool: ToolPart): string[] {
  const { title, input, diff = [], diffSummary = [], exitCode, images = [] } = tool;
  const output = plainTerminalText(tool.output ?? tool.outputTail ?? '');
  return [
    `**${plainTerminalText(title)}**`,
    input ? fenced(input) : '',
    ...diff.map((file) => fenced(patchOf(file), 'diff')),
    diffSummary.map(({ path, added, removed }) => `- ${path} (+${added} −${removed})`).join('\n'),
    output && fenced(output),
    images.map(({ name }) => `- ${name}`).join('\n'),
    exitCode ? quoted($localize`Exit code ${exitCode}:INTERPOLATION:`) : '',
    tool.truncated ? quoted($localize`The server cut this short.`) : '',
    tool.more ? quoted($localize`The details of this step could not be fetched.`) : '',
  ];
}

function userBlocks({ origin, text, attachments }: Message): string[] {
  if (origin === 'agent') return [quoted($localize`The agent went on by itself`)];
  const files = attachments.map(({ name }) => `- ${name}`).join('\n');
  return [
    `## ${$localize`You`}`,
    origin === 'desk' ? quoted($localize`From the desk`) : '',
    text,
    files,
  ];
}

function blocksOf(part: ReplyPart): string[] {
  switch (part.kind) {
    case 'text':
      return [plainTerminalText(part.text).trim()];
    case 'thinking':
      return [];
    case 'notice':
      return [quoted(noticeWords(part))];
    case 'tool':
      return toolBlocks(part);
    case 'plan':
      return [part.items.map(checklistLine).join('\n')];
    case 'ask':
      return askBlocks(part);
    case 'changes':
      return [quoted(`${$localize`Changes`}: ${summaryWords(part.summary)}`)];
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

/** A conversation as a Markdown document. `lacksTurns` says that its server has more of it. */
export function toMarkdown(
  title: string,
  messages: readonly Message[],
  lacksTurns = false,
): string {
  const blocks = [`# ${title}`];
  if (lacksTurns)
    blocks.push(quoted($localize`Some messages could not be fetched, and are missing here.`));
  let ending: string[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') {
      blocks.push(`## ${$localize`Agent`}`, ...partsOf(message).flatMap(blocksOf));
    } else if (!message.steeredInto) {
      blocks.push(...ending, ...userBlocks(message));
      ending = endingBlocks(message);
    }
  }
  return `${[...blocks, ...ending].filter(Boolean).join('\n\n')}\n`;
}
