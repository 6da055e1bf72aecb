import type { PlanItem } from '../../../protocol/task-events';
import type { Hunk } from '../../../protocol/changed-file';
import { answerWords } from '../../chat/parts/answer-words';
import { hunksOf } from '../../chat/parts/hunks-of';
import {
  lateWords,
  noticeWords,
  outcomeCause,
  outcomeHeadline,
} from '../../chat/status/ending-words';
import { plainTerminalText } from '../../markdown/terminal-text';
import type { Message } from '../../storage/records';
import type { AskPart, ChangesPart, ReplyPart, ToolPart } from '../../storage/reply-part';
import { partsOf, textOf } from '../../tasks/reply/reply';
import { summaryWords } from '../../workspace/changes/change-words';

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
      ...[question.command, question.detail].map((text) => (text ? fenced(text) : '')),
      ...patchesOf(question.hunks ?? []),
      answer && quoted($localize`Answer: ${answer}:INTERPOLATION:`),
    ];
  });
}

/** A fenced patch for each file that the hunks are in. */
function patchesOf(hunks: readonly Hunk[]): string[] {
  return [...Map.groupBy(hunks, ({ path }) => path)].map(([path, own]) => {
    const lines = own.flatMap((each) => [
      `@@ -${each.old_start} +${each.new_start} @@`,
      ...each.lines,
    ]);
    return fenced([`--- ${path}`, `+++ ${path}`, ...lines].join('\n'), 'diff');
  });
}

/** A small change comes whole with its reply. A large one may run to megabytes, and is only summed up. */
function changesBlocks({ summary, files }: ChangesPart): string[] {
  return [
    quoted(`${$localize`Changes`}: ${summaryWords(summary)}`),
    ...(files
      ? patchesOf(files.flatMap(({ page }) => page?.hunks ?? []))
      : [quoted($localize`The whole diff is not in this file. It is under “Changes” in the app.`)]),
  ];
}

function toolBlocks(tool: ToolPart): string[] {
  const { title, input, diff = [], diffSummary = [], exitCode, images = [] } = tool;
  const output = plainTerminalText(tool.output ?? tool.outputTail ?? '');
  return [
    `**${plainTerminalText(title)}**`,
    input ? fenced(input) : '',
    ...diff.flatMap((file) => patchesOf(file.hunks ?? hunksOf(file))),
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
      return [quoted(`**${$localize`Thinking`}**\n\n${plainTerminalText(part.text).trim()}`)];
    case 'notice':
      return [quoted(noticeWords(part))];
    case 'tool':
      return toolBlocks(part);
    case 'plan':
      return [part.items.map(checklistLine).join('\n')];
    case 'ask':
      return askBlocks(part);
    case 'changes':
      return changesBlocks(part);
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

/** What a conversation has besides its stored messages. */
export interface Extras {
  /** Its server has more of it. */
  readonly lacksTurns?: boolean;
  /** The replies that are still arriving. One that another device began has no message here. */
  readonly running?: readonly {
    readonly messageId: string;
    readonly parts: readonly ReplyPart[];
  }[];
  /** The ids of the messages that wait their turn. */
  readonly queued?: readonly string[];
  /** The titles of its sub-agents, whose conversations are their own. */
  readonly subagents?: readonly string[];
}

function runningBlocks(parts: readonly ReplyPart[]): string[] {
  const note = quoted($localize`This reply was still being written.`);
  return [`## ${$localize`Agent`}`, ...parts.flatMap(blocksOf), note];
}

/** A conversation as a Markdown document, which says where something is missing. */
export function toMarkdown(
  title: string,
  messages: readonly Message[],
  { lacksTurns, running = [], queued = [], subagents = [] }: Extras = {},
): string {
  const blocks = [`# ${title}`];
  if (lacksTurns)
    blocks.push(quoted($localize`Some messages could not be fetched, and are missing here.`));
  const unplaced = new Map(running.map(({ messageId, parts }) => [messageId, parts]));
  let ending: string[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') {
      blocks.push(`## ${$localize`Agent`}`, ...partsOf(message).flatMap(blocksOf));
    } else if (!message.steeredInto) {
      blocks.push(...ending, ...userBlocks(message));
      const parts = unplaced.get(message.id);
      unplaced.delete(message.id);
      ending = parts ? runningBlocks(parts) : endingBlocks(message);
      if (queued.includes(message.id)) blocks.push(quoted($localize`Queued`));
    }
  }
  blocks.push(...ending, ...[...unplaced.values()].flatMap(runningBlocks));
  if (subagents.length)
    blocks.push(
      `## ${$localize`Sub-agents`}`,
      quoted($localize`Their work is not in this file. Each can be exported from its own page.`),
      subagents.map((each) => `- ${each}`).join('\n'),
    );
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
