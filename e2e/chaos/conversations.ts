import type { DeviceKind } from './devices.ts';

export type Field = 'title' | 'pinned' | 'archived' | 'deleted';

/** One change that a user made to a conversation. */
export interface Edit {
  readonly device: DeviceKind;
  readonly field: Field;
  readonly value: string | boolean;
  /** The app has stored it, and no restore has undone it, so it must reach the gateway. */
  owed: boolean;
}

/** What the users did to one conversation. None of it comes from the gateway. */
export class Conversation {
  readonly id = crypto.randomUUID();
  readonly edits: Edit[] = [];
  sent = 0;

  /** The device on which someone has pressed Delete, if any. */
  get deletedOn(): DeviceKind | undefined {
    return this.edits.find(({ field }) => field === 'deleted')?.device;
  }

  /**
   * The values that a field may have at rest, or undefined if no change to it is owed. The last to
   * arrive wins, and that may be either device's last.
   */
  mayEndAs(field: Field): Edit['value'][] | undefined {
    const edits = this.edits.filter((edit) => edit.field === field);
    if (!edits.some(({ owed }) => owed)) return undefined;
    const isOverwritten = (edit: Edit, at: number) =>
      edits.slice(at + 1).some(({ device, owed }) => owed && device === edit.device);
    return edits.filter((edit, at) => !isOverwritten(edit, at)).map(({ value }) => value);
  }

  /** Forgives the changes that a backup's row lacks. */
  rollBackTo(row?: Record<Field, unknown>): void {
    for (const edit of this.edits) {
      const kept = edit.field === 'title' ? row?.title : row && Boolean(row[edit.field]);
      edit.owed &&= kept === edit.value;
    }
  }
}
