import { Component, effect, input, signal } from '@angular/core';

/** Shows a picture's bytes. They lose their type, so that they can never open as a page of this origin. */
@Component({
  selector: 'hf-picture',
  template: `
    @if (url(); as url) {
      <img [src]="url" [alt]="name()" />
    }
  `,
  styles: `
    img {
      display: block;
      max-width: 100%;
      outline: 1px solid var(--hf-border);
      background: repeating-conic-gradient(var(--hf-sunken) 0 25%, var(--hf-raised) 0 50%) 0 0 /
        16px 16px;
    }
  `,
})
export class Picture {
  readonly content = input.required<Blob>();
  readonly name = input.required<string>();

  protected readonly url = signal('');

  constructor() {
    effect((onCleanup) => {
      const url = URL.createObjectURL(
        new Blob([this.content()], { type: 'application/octet-stream' }),
      );
      this.url.set(url);
      onCleanup(() => URL.revokeObjectURL(url));
    });
  }
}
