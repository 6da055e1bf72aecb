import { Component, ElementRef, ViewEncapsulation, effect, inject, input } from '@angular/core';
import MarkdownIt from 'markdown-it';

const parser = new MarkdownIt({ linkify: true, breaks: true }).disable('image');

/** Shows an agent's markdown, which is untrusted, while it arrives and once it is whole. */
@Component({
  selector: 'hf-markdown',
  template: '',
  styleUrl: './markdown.css',
  // The content is not made by a template, so scoped styles would not reach it.
  encapsulation: ViewEncapsulation.None,
})
export class Markdown {
  /** The whole text so far. Appending to it is cheap; it may also be replaced. */
  readonly text = input.required<string>();

  /** Whether more text may follow. */
  readonly streaming = input(false);

  constructor() {
    const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
    effect(() => (host.innerHTML = parser.render(this.text()).trimEnd()));
  }
}
