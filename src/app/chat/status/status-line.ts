import { Component, computed, inject, input } from '@angular/core';
import { Router } from '@angular/router';
import { sessionOf } from '../../stream-host/journal-entry';
import { TaskControls } from '../../tasks/engine/task-controls';
import type { TaskView } from '../../tasks/engine/task-view';
import { statusWords } from './status-words';
import { TraceId } from './trace-id';

/** Shows the status of an unfinished task, with buttons to retry, resume or discard it. */
@Component({
  selector: 'hf-status-line',
  imports: [TraceId],
  template: `
    @let status = words();
    <div role="status" [class]="toneClasses[status.tone]">
      <p class="headline">
        <span class="dot" [class.live]="status.tone === 'live'"></span>{{ status.text }}
      </p>
      @if (status.detail) {
        <p>{{ status.detail }}</p>
      }
      @if (status.traceId) {
        <hf-trace-id [value]="status.traceId" />
      }
      @if (status.action === 'sign_in') {
        <div><button class="button small" (click)="signIn()" i18n>Sign in</button></div>
      } @else if (status.action && sentFromHere()) {
        <div class="button-row">
          @switch (status.action) {
            @case ('resume') {
              <button class="button small" (click)="controls.retry(task())" i18n>Resume</button>
            }
            @case ('retry') {
              <button class="button small" (click)="controls.retry(task())" i18n>Retry</button>
            }
            @case ('resend') {
              <button class="button small" (click)="controls.resend(task())" i18n>
                It did not arrive: submit it
              </button>
            }
          }
          @if (status.action !== 'resume') {
            <button class="button small quiet" (click)="controls.discard(task())" i18n>
              Discard
            </button>
          }
        </div>
      }
    </div>
  `,
  styles:
    '.headline { display: flex; align-items: center; gap: 10px; margin: 0; padding-inline-start: 3px; font-weight: 600; }',
})
export class StatusLine {
  readonly task = input.required<TaskView>();

  protected readonly controls = inject(TaskControls);
  protected readonly toneClasses = { live: 'hint', waiting: 'notice', problem: 'notice danger' };
  protected readonly words = computed(() => statusWords(this.task()));
  /** A run that another device started cannot be retried or discarded here. */
  protected readonly sentFromHere = computed(() => sessionOf(this.task().stream) === undefined);
  readonly #router = inject(Router);

  protected signIn(): void {
    void this.#router.navigate(['/connect'], { queryParams: { server: this.task().serverId } });
  }
}
