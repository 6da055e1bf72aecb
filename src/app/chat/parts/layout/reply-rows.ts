import type {
  AskPart,
  ChangesPart,
  NoticePart,
  ReplyPart,
  ToolPart,
} from '../../../storage/reply-part';

/** A run with fewer tool calls than this is shown whole. */
const FOLDED_FROM_TOOLS = 4;

/** One part of a reply, on a row of its own. */
export interface PartRow {
  readonly kind: 'part';
  /** Stays the same as the reply grows, and once it is stored. */
  readonly key: string;
  /** Its index among the reply's parts. */
  readonly at: number;
  readonly part: Exclude<ReplyPart, NoticePart | ChangesPart>;
  /** Whether it is a step of a folded run. */
  readonly inRun: boolean;
}

/** The line that stands for a long run of tool calls. The steps that are shown follow it as rows. */
export interface RunRow {
  readonly kind: 'run';
  readonly key: string;
  /** The index of its first step among the reply's parts. */
  readonly at: number;
  readonly tools: readonly ToolPart[];
  readonly open: boolean;
  /** The keys of all its steps, shown or not. */
  readonly stepKeys: readonly string[];
}

export type ReplyRow = PartRow | RunRow;

/** What decides a reply's rows, besides its parts. */
export interface RowContext {
  /** The keys of the rows that the user has opened. */
  readonly opened: ReadonlySet<string>;
  /** Whether the reply is still arriving. */
  readonly live: boolean;
}

/** A reply's rows, with each long run of tool calls folded. */
export function rowsOf(parts: readonly ReplyPart[], context: RowContext): ReplyRow[] {
  const rows: ReplyRow[][] = [];
  let steps: PartRow[] = [];
  for (const row of partRowsOf(parts)) {
    if (isStep(row.part)) steps.push(row);
    else {
      rows.push(foldSteps(steps, { ...context, live: false }), [row]);
      steps = [];
    }
  }
  return [...rows, foldSteps(steps, context)].flat();
}

/** Notices and changes are shown apart from the reply, and blank text would only split a run. */
export function partRowsOf(parts: readonly ReplyPart[]): PartRow[] {
  const counts = { text: 0, thinking: 0, plan: 0 };
  return parts.flatMap((part, at): PartRow | [] => {
    if (part.kind === 'notice' || part.kind === 'changes') return [];
    if (part.kind === 'text' && !/\S/.test(part.text)) return [];
    const key = `${part.kind}:${'id' in part ? part.id : counts[part.kind]++}`;
    return { kind: 'part', key, at, part, inRun: false };
  });
}

function isStep(part: ReplyPart): boolean {
  return (
    part.kind === 'tool' || part.kind === 'thinking' || (part.kind === 'ask' && isApproval(part))
  );
}

/** A question or a plan is part of the conversation, while an approval only belongs to its tool. */
function isApproval({ form, questions }: AskPart): boolean {
  return (
    form === 'approval' ||
    questions.every(
      ({ options, markdown, fields }) =>
        !markdown && !fields && options.some(({ kind }) => kind === 'allow'),
    )
  );
}

/** Folds neighbouring steps, if there are enough. Thinking after the last tool call stays outside. */
function foldSteps(all: readonly PartRow[], { opened, live }: RowContext): ReplyRow[] {
  const tools = all.flatMap(({ part }) => (part.kind === 'tool' ? part : []));
  const [first] = all;
  if (!first || tools.length < FOLDED_FROM_TOOLS) return [...all];
  const steps = all.slice(0, all.findLastIndex(({ part }) => part.kind !== 'thinking') + 1);
  const key = `run:${first.key}`;
  const open = opened.has(key);
  // Without this, the row of the running step would blink away between two calls.
  const latest = live ? steps.at(-1) : undefined;
  const shown = steps.filter(
    (step) => open || step === latest || opened.has(step.key) || needsAttention(step.part),
  );
  return [
    { kind: 'run', key, at: first.at, tools, open, stepKeys: steps.map((step) => step.key) },
    ...shown.map((step) => ({ ...step, inRun: true })),
    ...all.slice(steps.length),
  ];
}

function needsAttention(part: ReplyPart): boolean {
  if (part.kind === 'tool') return part.status !== 'done';
  return part.kind === 'ask' && (part.status !== 'closed' || part.lateChoices !== undefined);
}
