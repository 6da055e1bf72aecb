import { Component, model } from '@angular/core';

export function describeBadHeader(line: string): string {
  return $localize`This cannot be sent as an extra header: ${line}:line:`;
}

/** The headers that a proxy in front of a server wants. */
@Component({
  selector: 'hf-headers-field',
  template: `
    <details>
      <summary class="hint" i18n>Extra headers</summary>
      <label class="field">
        <span i18n>Headers for a proxy, one on each line</span>
        <textarea
          #box
          class="input"
          rows="2"
          placeholder="X-Access-Key: …"
          autocapitalize="off"
          spellcheck="false"
          [value]="text()"
          (input)="text.set(box.value)"
        ></textarea>
      </label>
    </details>
  `,
})
export class HeadersField {
  readonly text = model.required<string>();
}
