import type { AskPart, ReplyPart } from '../../storage/reply-part';

const SHORT_ASK = { chars: 300, lines: 5, options: 4 };

/** What a running reply is at: the tool that runs, or else the plan's current item. */
export function currentStep(parts: readonly ReplyPart[]): string | undefined {
  const tool = parts.findLast((part) => part.kind === 'tool');
  if (tool?.status === 'running') return tool.title;
  const plan = parts.find((part) => part.kind === 'plan');
  return plan?.items.find(({ status }) => status === 'in_progress')?.text;
}

export function openAsks(parts: readonly ReplyPart[]): AskPart[] {
  return parts.filter((part): part is AskPart => part.kind === 'ask' && part.status === 'open');
}

/** Whether an ask can be read whole and answered outside its conversation. */
export function isShort({ questions: [question, ...others] }: AskPart): boolean {
  if (!question || others.length > 0) return false;
  const { title, command, detail, hunks, markdown, fields, truncated, options } = question;
  const text = [title, command, detail].filter(Boolean).join('\n');
  return (
    !(hunks?.length || markdown || fields || truncated) &&
    text.length <= SHORT_ASK.chars &&
    text.split('\n').length <= SHORT_ASK.lines &&
    options.length <= SHORT_ASK.options
  );
}

/** An approval that names no tool is taken to be for the running one just before it. */
export function waitingToolIds(parts: readonly ReplyPart[]): string[] {
  return openAsks(parts).flatMap((ask) => {
    const before = parts[parts.indexOf(ask) - 1];
    return ask.toolId ?? (before?.kind === 'tool' && before.status === 'running' ? before.id : []);
  });
}
