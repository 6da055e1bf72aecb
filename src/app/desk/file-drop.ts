import { Directive, output, signal } from '@angular/core';

const hasFiles = ({ dataTransfer }: DragEvent): boolean =>
  dataTransfer?.types.includes('Files') ?? false;

/** Takes the files that are dropped anywhere in the window, and marks its host while some are over it. */
@Directive({
  selector: '[hfFileDrop]',
  host: {
    '[class.drop-target]': 'hovering()',
    '(document:dragover)': 'onOver($event)',
    '(document:dragleave)': 'hovering.set(false)',
    '(document:drop)': 'onDrop($event)',
  },
})
export class FileDrop {
  readonly dropped = output<File[]>();

  protected readonly hovering = signal(false);

  protected onOver(event: DragEvent): void {
    if (!hasFiles(event)) return;
    event.preventDefault();
    this.hovering.set(true);
  }

  protected onDrop(event: DragEvent): void {
    this.hovering.set(false);
    if (!hasFiles(event)) return;
    // The browser would otherwise leave the app to show the file.
    event.preventDefault();
    this.dropped.emit([...(event.dataTransfer?.files ?? [])]);
  }
}
