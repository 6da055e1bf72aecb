import type { FastifyBaseLogger } from 'fastify';
import type { Store } from '../store/store.ts';
import { ChangeSets } from './change-sets.ts';
import { RecordStore } from './records/record-store.ts';
import { Shadows } from './snapshots/shadows.ts';
import { ChangeTracker } from './tracker.ts';
import { UndoService } from './undo/undo-service.ts';

export interface ChangeServices {
  readonly changes: ChangeTracker;
  readonly changeSets: ChangeSets;
  readonly undos: UndoService;
}

/** Puts together the parts that track, show and undo changes. They keep their files under `data`. */
export function changeServices(
  store: Store,
  data: string,
  logger: FastifyBaseLogger,
  closed: AbortSignal,
): ChangeServices {
  const shadows = new Shadows(data, closed);
  const core = { store, shadows, records: new RecordStore(data, store), logger, closed };
  const changes = new ChangeTracker(core);
  const changeSets = new ChangeSets(core, changes);
  return { changes, changeSets, undos: new UndoService(core, changes, changeSets) };
}
