import type { JournalRecord } from '../../stream-host/journal-entry';
import { CHECKPOINT, type Change, type LiveTask } from './work-state';

/** The entries that a kill must not undo, so they do not wait for the periodic checkpoint. */
const DECISIVE: readonly JournalRecord['kind'][] = [
  'stop',
  'answer',
  'posting',
  'sending',
  'accepted',
  'refused',
];

/** A task after an entry that means the same on every protocol. */
export function foldRequest<Task extends LiveTask>(task: Task, record: JournalRecord): Task {
  switch (record.kind) {
    case 'stop':
      return task.stopped ? task : { ...task, stopped: true, refusal: undefined };
    case 'refused': {
      const { status, error, traceId } = record;
      return { ...task, refusal: { status, error, traceId } };
    }
    case 'rejected': {
      const { error, code, traceId } = record;
      return { ...task, ending: { kind: 'failed', error, code, traceId } };
    }
    case 'abandoned':
      return { ...task, ending: { kind: 'abandoned' } };
    case 'finished': {
      const { outcome, error = '' } = record;
      if (outcome === 'failed') return { ...task, ending: { kind: 'failed', error } };
      return { ...task, ending: { kind: outcome === 'cancelled' ? 'stopped' : 'completed' } };
    }
    default:
      return task;
  }
}

/** A task that the server is known to have. */
export function accepted<Task extends LiveTask>(task: Task): Task {
  return task.state === 'started' ? task : { ...task, state: 'accepted', refusal: undefined };
}

/** Replaces a task with what an entry has made of it, and checkpoints if that cannot wait. */
export function taskChange(task: LiveTask, { kind }: JournalRecord): Change {
  return { tasks: [task], effects: task.ending || DECISIVE.includes(kind) ? [CHECKPOINT] : [] };
}
