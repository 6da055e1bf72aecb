import { inject, Injectable } from '@angular/core';
import {
  PathMatches,
  Undo,
  UndoPlan,
  Workspace,
  WorktreeStatus,
  type UndoTarget,
} from '../../protocol/changes-api';
import { conversationPath, withQuery, type Remote } from './conversation-client';
import { agentPath } from './discovery';
import { Rest } from './rest';

/** The folder that a new chat would work in. */
export interface NewFolder {
  readonly serverId: string;
  readonly agent: string;
  readonly folder?: string;
}

/** Calls the routes that act on an agent's folder, and those whose answers are not worth keeping. */
@Injectable({ providedIn: 'root' })
export class WorkspaceClient {
  readonly #rest = inject(Rest);

  describe({ serverId, agent, folder }: NewFolder): Promise<Workspace> {
    const path = withQuery(`${agentPath(agent)}/workspace`, { folder });
    return this.#rest.call(serverId, path, Workspace);
  }

  /** The paths that best match what the user has typed. */
  async paths(where: Remote | NewFolder, q: string): Promise<string[]> {
    const path =
      'agent' in where
        ? withQuery(`${agentPath(where.agent)}/paths`, { folder: where.folder, q })
        : withQuery(`${conversationPath(where)}/paths`, { q });
    return (await this.#rest.call(where.serverId, path, PathMatches)).paths;
  }

  previewUndo(conversation: Remote, target: UndoTarget): Promise<UndoPlan> {
    const path = `${conversationPath(conversation)}/undos/preview`;
    return this.#rest.call(conversation.serverId, path, UndoPlan, target);
  }

  undo(conversation: Remote, target: UndoTarget, requestId: string): Promise<Undo> {
    const body = { ...target, request_id: requestId };
    return this.#rest.call(
      conversation.serverId,
      `${conversationPath(conversation)}/undos`,
      Undo,
      body,
    );
  }

  worktree(conversation: Remote): Promise<WorktreeStatus> {
    const path = `${conversationPath(conversation)}/worktree`;
    return this.#rest.call(conversation.serverId, path, WorktreeStatus);
  }

  removeWorktree(conversation: Remote, discard: boolean): Promise<WorktreeStatus> {
    const path = withQuery(`${conversationPath(conversation)}/worktree`, { discard });
    return this.#rest.call(conversation.serverId, path, WorktreeStatus, undefined, 'DELETE');
  }
}
