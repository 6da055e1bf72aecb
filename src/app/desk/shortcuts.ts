import { DOCUMENT, inject } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import { filter, fromEvent } from 'rxjs';

/** Each goes with Ctrl, or with Command on Apple's keyboards. Browsers keep Ctrl+N for themselves. */
const SHORTCUTS = {
  newChat: { key: 'O', code: 'KeyO', shift: true },
  search: { key: 'K', code: 'KeyK', shift: false },
  nextWaiting: { key: 'J', code: 'KeyJ', shift: false },
  stop: { key: '.', code: 'Period', shift: false },
} as const;

export type Shortcut = keyof typeof SHORTCUTS;

/** On a Mac, Ctrl+K and Ctrl+O edit text. */
const APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const DIALOGS = 'dialog[open], ion-alert, ion-action-sheet';

/** The keys as a user reads them. */
export function keysOf(name: Shortcut): string {
  const { key, shift } = SHORTCUTS[name];
  return [APPLE ? '⌘' : 'Ctrl', shift && 'Shift', key].filter(Boolean).join('+');
}

/** Runs `action` on each press of a shortcut, for as long as the calling component lives. */
export function onShortcut(name: Shortcut, action: () => unknown): void {
  const document = inject(DOCUMENT);
  fromEvent<KeyboardEvent>(document, 'keydown')
    .pipe(
      filter((event) => isPress(name, event) && !document.querySelector(DIALOGS)),
      takeUntilDestroyed(),
    )
    .subscribe((event) => {
      event.preventDefault();
      // A Stop that is held down would go on to stop each follow-up.
      if (!event.repeat) action();
    });
}

function isPress(name: Shortcut, event: KeyboardEvent): boolean {
  const { key, code, shift } = SHORTCUTS[name];
  if (!(APPLE ? event.metaKey : event.ctrlKey) || event.altKey || event.isComposing) return false;
  // A layout with another script has no such letter, so there the key's place counts.
  const isKey = /^[ -~]$/.test(event.key) ? event.key.toUpperCase() === key : event.code === code;
  // Some layouts need Shift for a full stop.
  return isKey && (event.shiftKey === shift || key === '.');
}
