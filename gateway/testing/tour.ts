import { until, type Client } from './client.ts';

/** One message of a tour. */
export interface Visit {
  readonly text: string;
  readonly settings?: Record<string, string>;
  /** A message to hand to the turn while its first ask is open. */
  readonly steer?: string;
  /** The agent follows its reply with a turn of its own. */
  readonly ownTurn?: boolean;
  /** A turn that someone takes at the desk before this message, without telling the gateway. */
  readonly desk?: string;
}

const TOOLS = { text: 'Use the tools' };
const DELEGATE = { text: 'Delegate it' };
const BACKGROUND = { text: 'Go background', ownTurn: true };
const STEER = { text: 'Work slowly', steer: 'Turn left' };
const ASK = { text: 'Ask me', settings: { mode: 'plan' } };
const PLAN = { text: 'Plan it' };
const BACK = { text: 'I am back', desk: 'At the desk' };

/** What is sent to each real agent when its transcript is recorded, and again when it is played. */
export const TOURS = {
  claude: [TOOLS, DELEGATE, BACKGROUND, STEER, ASK, PLAN, BACK],
  codex: [TOOLS, STEER, { ...ASK, settings: { collaboration_mode: 'plan' } }, PLAN, BACK],
  gemini: [TOOLS, { ...BACK, settings: { mode: 'plan', model: 'auto' } }],
  qwen: [TOOLS, DELEGATE, BACKGROUND, STEER, ASK, PLAN, BACK],
  opencode: [TOOLS, DELEGATE, { ...BACK, settings: { mode: 'plan' } }],
} satisfies Record<string, Visit[]>;

/** Sends a tour's messages in the conversation `c`, and allows all that the agent asks. */
export async function takeTour(
  client: Client,
  visits: Visit[],
  atDesk: (text: string) => Promise<unknown>,
) {
  const send = (text: string, more: object) =>
    client.open({ request_id: text, text, conversation_id: 'c', ...more });
  const answerAll = async (stream: Awaited<ReturnType<typeof send>>, steer?: string) => {
    for (let ask; (ask = await stream.until('ask')).type === 'ask'; steer = undefined) {
      if (steer) await (await send(steer, { steer: true })).until('typing');
      const { ask_id, fields, options } = ask.data;
      const answer = fields
        ? { values: { [fields[0].id]: fields[0].options[0].id } }
        : { option_id: options.find(({ kind }: any) => kind === 'allow').id };
      await client.json(`tasks/${stream.taskId}/answers`, { ask_id, ...answer });
    }
  };
  for (const { text, settings, steer, ownTurn, desk } of visits) {
    if (desk) await atDesk(desk);
    await answerAll(await send(text, { settings }), steer);
    if (!ownTurn) continue;
    const own = async () => (await client.tasks('c')).find(({ origin }) => origin === 'agent');
    await until(own);
    await answerAll(await client.follow((await own()).task_id));
  }
}

/** The conversation `c` and its sub-agents as a user would see them, with a line for each part. */
export async function outlineOf(client: Client, id = 'c'): Promise<string[]> {
  const lines = [];
  for (const { origin, text, task_id, events } of await client.tasks(id)) {
    lines.push(`${origin}: ${text}`.trim());
    for (const event of events ?? [{ type: 'error', error: 'unfinished' }]) {
      const whole =
        event.type === 'tool' && (await client.json(`tasks/${task_id}/tools/${event.tool_id}`));
      const parts = [lineOf(whole ? { ...whole, type: 'tool' } : event) ?? []].flat();
      if (event.type === 'subagent')
        parts.push(...(await outlineOf(client, event.conversation_id)));
      lines.push(...parts.map((part) => `  ${part}`));
    }
  }
  return lines;
}

function lineOf(event: any): string | undefined {
  switch (event.type) {
    case 'delta':
    case 'steer':
      return `${event.type} ${JSON.stringify(event.text)}`;
    case 'plan':
      return `plan ${event.items.map(({ text, status }: any) => `${text}:${status}`).join(' ')}`;
    case 'tool': {
      const { kind, status, exit_code, output = '', images } = event;
      const exit = exit_code === undefined ? [] : `exit ${exit_code}`;
      const printed = exit_code ? JSON.stringify(output) : [];
      return ['tool', kind, status, exit, printed, images?.[0].type ?? []].flat().join(' ');
    }
    case 'ask': {
      const { command, markdown, hunks, fields, title } = event;
      if (fields) return `ask form ${fields.map(({ type }: any) => type).join()}`;
      if (markdown) return `ask plan ${JSON.stringify(markdown.trim())}`;
      if (hunks) return `ask change ${hunks[0].lines.join()}`;
      return command ? `ask command ${command}` : `ask ${title}`;
    }
    case 'subagent':
      return `subagent ${event.title}`;
    case 'end':
      return event.steered_into && 'steered';
    case 'error':
      return `error ${event.error}`;
    default:
      return undefined;
  }
}
