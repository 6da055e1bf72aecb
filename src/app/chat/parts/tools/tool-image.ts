import { Component, computed, inject, input } from '@angular/core';
import type { FileInfo } from '../../../../protocol/task-events';
import { isGone } from '../../../common/problems';
import { describeFileProblem } from '../../files/file-words';
import { pictureUrl } from '../../files/picture-url';
import { ShownFiles } from '../../files/shown-files';

/** A picture that a tool produced. A tap opens it over the whole screen. */
@Component({
  selector: 'hf-tool-image',
  template: `
    @if (url.hasValue()) {
      <button class="picture" (click)="open()">
        <img decoding="async" [alt]="image().name" [src]="url.value()" />
      </button>
    } @else if (url.error(); as error) {
      <p class="hint">
        <bdi>{{ image().name }}</bdi><br />{{ describe(error) }}
      </p>
      @if (!isGone(error)) {
        <button class="button small" (click)="url.reload()" i18n>Retry</button>
      }
    } @else {
      <p class="hint" i18n>Loading…</p>
    }
  `,
  styles: `
    .picture {
      display: block;
      min-width: 44px;
      max-width: 100%;
      min-height: 44px;
      padding: 0;
      overflow: hidden;
      border: 1px solid var(--hf-border);
      border-radius: 10px;
      background: var(--hf-sunken);
      cursor: zoom-in;
    }
    img {
      display: block;
      max-height: 20rem;
      margin: auto;
    }
    p {
      margin: 0 0 6px;
      overflow-wrap: anywhere;
    }
  `,
})
export class ToolImage {
  readonly image = input.required<FileInfo>();
  readonly conversationId = input.required<string>();

  readonly #files = inject(ShownFiles);

  protected readonly describe = describeFileProblem;
  protected readonly isGone = isGone;
  protected readonly url = pictureUrl(
    computed(() => this.image().id),
    () => this.#files.urlOf(this.image(), this.conversationId()),
  );

  protected open(): Promise<void> {
    return this.#files.open(this.image(), this.conversationId());
  }
}
