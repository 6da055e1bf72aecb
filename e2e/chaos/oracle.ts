import { MESSAGE } from '../support/faults.ts';
import type { Seat, Stage } from './seat.ts';
import type { Task } from './tasks.ts';
import { textOf, type Violation } from './violation.ts';

/** A reply that the agent ended this shortly before a kill may not have reached the gateway's disk. */
const COMMIT_SLACK_MS = 1000;

/** Whether the gateway may have taken a message, as far as its sender's network can tell. */
function mayHaveArrived({ network }: Seat, { text }: Task): boolean {
  return network
    .requests(MESSAGE)
    .filter(({ body }) => body.includes(text))
    .filter(({ faults }) => !faults.some(({ kind }) => ['status', 'lose-request'].includes(kind)))
    .some(({ events }) => !events.join().includes('conversation_deleted'));
}

/** Compares what a device has stored of the messages that it sent with the agent's own log. */
export async function judge(seat: Seat, { agent, gateway, conversations }: Stage) {
  const { device } = seat;
  const violations: Violation[] = [];
  const all = (sql: string): Promise<any[]> => device.read((stored) => stored.prepare(sql).all());
  const messages = await all('SELECT * FROM messages ORDER BY ordinal');
  const notices = device.phone?.host.notices ?? [];
  const everyTask = [...agent.tasks.values()].flatMap((task) =>
    task.repeats ? [task.repeats, task] : task,
  );
  const counts = { interrupted: 0, skipped: 0, erased: 0 };

  // A gateway whose backup had a message queued also finds its first run in the agent's session.
  const copiesOnGateway = new Map<Task, number>();
  for (const task of everyTask.filter(({ rolledBack, runs }) => rolledBack && runs.length > 0)) {
    const row = (await gateway.rows()).get(task.conversation);
    const held = row && !row.deleted ? await gateway.tasks(task.conversation) : [];
    const copies = held.filter(({ text }: any) => text === task.text).length;
    copiesOnGateway.set(task, Math.max(copies - (task.repeats ? 1 : 0), 1));
  }

  /** Only a message behind one that failed, or that the gateway forgot, may be skipped. */
  const followsAFailure = (message: any): boolean =>
    messages
      .slice(0, messages.indexOf(message))
      .filter(({ conversation_id }) => conversation_id === message.conversation_id)
      .some(
        ({ outcome, text }) =>
          JSON.parse(outcome)?.kind === 'failed' || agent.tasks.get(text)?.rolledBack,
      );

  const judgeTask = (task: Task, asked: any[], replies: any[]): Violation | undefined => {
    const [run] = task.runs;
    const mostRuns = task.rolledBack ? 2 : 1;
    if (task.runs.length > mostRuns) return ['run_twice', `ran ${task.runs.length} times`];
    if (Math.max(asked.length, replies.length) > (copiesOnGateway.get(task) ?? 1))
      return ['duplicated', 'is stored twice'];
    const { deletedOn } = conversations.find(({ id }) => id === task.conversation)!;
    if (deletedOn) {
      counts.erased++;
      const unsent = task.left && !task.stop && !mayHaveArrived(seat, task);
      return unsent && deletedOn !== device.kind && asked.length === 0
        ? ['lost', 'was erased unsent by another device']
        : undefined;
    }
    if (asked.length === 0) return task.left || run ? ['lost', 'is not stored'] : undefined;
    if (run?.state === 'running')
      return ['stuck', task.stop ? 'never got its Stop' : 'never got its answer'];
    if (task.rolledBack) return undefined;
    if (task.received && task.received !== 'withdrawn' && !task.answers.includes(task.received)) {
      return ['lost', `got the answer ${task.received}, which nobody gave`];
    }

    const outcome = JSON.parse(asked[0].outcome);
    if (!outcome) {
      const whole =
        run?.state === 'finished' &&
        replies[0]?.text === run.reply &&
        replies[0].conversation_id === task.conversation;
      return whole
        ? undefined
        : ['lost', `has the reply ${replies[0]?.text}, and its run is ${run?.state}`];
    }
    if (replies.length > 0) return ['duplicated', 'has both a reply and an outcome'];
    if (outcome.kind === 'stopped' && !task.stop)
      return ['lost', 'was stopped, which nobody meant'];
    if (outcome.kind === 'abandoned') return ['stuck', 'had its Stop dropped'];
    const kept = textOf(asked[0].parts);
    if (!kept.startsWith(task.seen ?? ''))
      return ['lost', `showed "${task.seen}", and keeps "${kept}"`];
    if (!(run?.reply ?? '').startsWith(kept))
      return ['duplicated', `keeps "${kept}", which the agent did not say`];
    // The agent may have ended in the moment between the Stop's arrival and its hearing of it.
    if (outcome.kind === 'stopped') return undefined;
    if (outcome.kind === 'failed' && run?.state === 'failed') return undefined;
    if (outcome.code === 'skipped' && !run && followsAFailure(asked[0]))
      return void counts.skipped++;
    const killed = gateway.kills.some(
      (at) => at > task.sentAt && at < (task.endedAt ?? Infinity) + COMMIT_SLACK_MS,
    );
    if (outcome.code !== 'interrupted' || !killed)
      return ['lost', `says ${asked[0].outcome}, and its run is ${run?.state}`];
    counts.interrupted++;
    return undefined;
  };

  for (const task of everyTask.filter((each) => each.device === device.kind)) {
    const asked = messages.filter(({ role, text }) => role === 'user' && text === task.text);
    const replies = messages.filter(
      ({ role, text }) => role === 'assistant' && text.startsWith(`Re ${task.text}`),
    );
    // Only a task that has ended with no reply can be run again.
    const violation =
      task === agent.tasks.get(task.text)
        ? judgeTask(task, asked.slice(task.repeats ? 1 : 0), replies)
        : judgeTask(task, asked.slice(0, 1), []);
    if (violation) violations.push([violation[0], `${task.text} ${violation[1]}`]);
  }

  for (const [conversation, tasks] of Map.groupBy(everyTask, (task) => task.conversation)) {
    const firstRuns = tasks
      .filter((task) => task.device === device.kind && !task.repeats && !task.rolledBack)
      .flatMap(({ runs }) => runs.slice(0, 1));
    const ran = agent.runs.filter((run) => firstRuns.includes(run)).map(({ prompt }) => prompt);
    if (ran.join() !== ran.toSorted().join()) violations.push(['lost', `ran out of order: ${ran}`]);
    const results = notices.filter(
      ({ kind, target }) => kind === 'Result' && target.conversationId === conversation,
    );
    const previews = results.flatMap(({ preview }) => /^Re task-\d+/.exec(preview)?.[0] ?? []);
    if (results.length > tasks.length || new Set(previews).size < previews.length) {
      violations.push(['duplicated', `notified twice: ${previews}`]);
    }
  }
  const keys = notices.flatMap(({ key }) => key ?? []);
  for (const key of keys.filter((each, at) => keys.indexOf(each) < at))
    violations.push(['duplicated', `announced twice: ${key}`]);
  for (const { text } of await all('SELECT text FROM pending_tasks'))
    violations.push(['stuck', `${text} is still pending`]);
  return { violations, ...counts };
}
