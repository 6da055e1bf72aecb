import { Component, computed, inject, input, model, resource } from '@angular/core';
import { WorkspaceClient, type NewFolder } from '../../servers/workspace-client';

/** Offers a new chat a git worktree of its own, and says so if its folder is in use. */
@Component({
  selector: 'hf-worktree-choice',
  template: `
    @let found = workspace.value();
    @if (found?.in_use && found.can_worktree && !chosen()) {
      <p class="hint" i18n>
        Another conversation has worked in this folder lately. Each will see the other's edits.
      </p>
    }
    @if (chosen() || found?.can_worktree) {
      <label>
        <input #box type="checkbox" [checked]="chosen()" (change)="chosen.set(box.checked)" />
        <span class="row-text">
          <span i18n>Use a git worktree of its own</span>
          <span class="hint" i18n>A new branch from the last commit, in a separate folder.</span>
        </span>
      </label>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    p {
      margin: 0;
    }
    label {
      display: flex;
      align-items: center;
      gap: 12px;
      min-height: 48px;
    }
  `,
})
export class WorktreeChoice {
  readonly place = input.required<NewFolder>();
  readonly chosen = model(false);

  readonly #client = inject(WorkspaceClient);
  protected readonly workspace = resource({
    params: computed(() => this.place(), {
      equal: (a, b) => JSON.stringify(a) === JSON.stringify(b),
    }),
    // Offline the choice is not offered, and the chat can still begin.
    loader: ({ params }) => this.#client.describe(params).catch(() => undefined),
  });
}
