import type { DatabaseSync } from 'node:sqlite';
import type { ChaosAgent, Task } from './tasks.ts';

export type Violation = [kind: 'lost' | 'duplicated' | 'run_twice' | 'stuck', what: string];

/** A reply that the agent ended this shortly before a kill may not have reached the gateway's disk. */
const COMMIT_SLACK_MS = 1000;

export interface Evidence {
  readonly agent: ChaosAgent;
  /** The app's database, as stored. */
  readonly stored: DatabaseSync;
  readonly gatewayKills: readonly number[];
  readonly notices: readonly any[];
}

function textOf(parts: string): string {
  return JSON.parse(parts)
    .flatMap(({ kind, text }: any) => (kind === 'text' ? text : []))
    .join('');
}

/** Compares what the app has stored with the agent's own log. */
export function judge({ agent, stored, gatewayKills, notices }: Evidence): {
  violations: Violation[];
  interrupted: number;
  unstarted: number;
} {
  const violations: Violation[] = [];
  const messages = stored.prepare('SELECT * FROM messages ORDER BY ordinal').all() as any[];
  let interrupted = 0;
  let unstarted = 0;

  const judgeTask = (task: Task, asked: any[], replies: any[]): Violation | undefined => {
    const [run] = task.runs;
    if (task.runs.length > 1) return ['run_twice', `ran ${task.runs.length} times`];
    if (asked.length > 1 || replies.length > 1) return ['duplicated', 'is stored twice'];
    if (asked.length === 0) return task.left || run ? ['lost', 'is not stored'] : undefined;
    if (run?.state === 'running')
      return ['stuck', task.stop ? 'never got its Stop' : 'never got its answer'];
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
    const killed = gatewayKills.some(
      (at) => at > task.sentAt && at < (task.endedAt ?? Infinity) + COMMIT_SLACK_MS,
    );
    if (outcome.code !== 'interrupted' || !killed)
      return ['lost', `says ${asked[0].outcome}, and its run is ${run?.state}`];
    interrupted++;
    if (!run) unstarted++;
    return undefined;
  };

  const everyTask = [...agent.tasks.values()].flatMap((task) =>
    task.repeats ? [task.repeats, task] : task,
  );
  for (const task of everyTask) {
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
    const firstRuns = tasks.flatMap(({ repeats, runs }) => (repeats ? [] : runs.slice(0, 1)));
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
  for (const { text } of stored.prepare('SELECT text FROM pending_tasks').all())
    violations.push(['stuck', `${text} is still pending`]);
  return { violations, interrupted, unstarted };
}
