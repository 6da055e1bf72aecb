import { inject, Injectable, Injector } from '@angular/core';
import type { AlertOptions } from '@ionic/angular';

/** A toast stays for long enough to be read. */
const MS_PER_CHARACTER = 60;
/** A wait that is shorter than this is not mentioned. */
const QUIET_MS = 1000;

export interface Action {
  readonly text: string;
  readonly icon: string;
  readonly destructive?: boolean;
  run(): unknown;
}

/** Shows Ionic's overlays, whose code loads after the first screen. Their text is never HTML. */
@Injectable({ providedIn: 'root' })
export class Dialogs {
  readonly #injector = inject(Injector);
  /** A sheet hands the focus back when it has closed, and would take it from an alert that it opened. */
  #sheetClosed?: Promise<unknown>;

  /** Shows a short message. With `action`, it resolves to whether that was pressed. */
  async toast(message: string, action?: string): Promise<boolean> {
    const duration = Math.max(action ? 6000 : 2500, message.length * MS_PER_CHARACTER);
    const toast = await this.#showToast(message, duration, action);
    return (await toast.onDidDismiss()).role === 'action';
  }

  /** Runs `work`, and offers to cancel it if it takes a while. It resolves to undefined if cancelled. */
  async waitFor<T>(
    message: string,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    const cancelled = new AbortController();
    let shown: Promise<HTMLIonToastElement> | undefined;
    const givenUp = new Promise<undefined>((resolve) => {
      const timer = setTimeout(async () => {
        shown = this.#showToast(message, 0, $localize`Cancel`);
        resolve(void (await (await shown).onWillDismiss()));
      }, QUIET_MS);
      cancelled.signal.addEventListener('abort', () => clearTimeout(timer));
    });
    try {
      return await Promise.race([work(cancelled.signal), givenUp]);
    } finally {
      cancelled.abort();
      void shown?.then((toast) => toast.dismiss());
    }
  }

  async confirm(
    header: string,
    message: string,
    action: string,
    { destructive } = { destructive: true },
  ): Promise<boolean> {
    const button = { text: action, role: destructive ? 'destructive' : 'confirm' };
    return (await this.#alert({ header, message }, button)) !== undefined;
  }

  /** Asks for one line of text. It resolves to undefined if the user cancels. */
  async prompt(header: string, value: string): Promise<string | undefined> {
    const input = { name: 'text', value, attributes: { 'aria-label': header, maxlength: 80 } };
    const button = { text: $localize`Save`, role: 'save' };
    return (await this.#alert({ header, inputs: [input] }, button))?.['text'];
  }

  /** Shows a message that is too long or too important for a toast. */
  async tell(header: string, message: string): Promise<void> {
    await this.#alert({ header, message });
  }

  /** Shows a shell command, and resolves to whether the user asked to copy it. */
  async showCommand(header: string, subHeader: string, command: string): Promise<boolean> {
    const button = { text: $localize`Copy`, role: 'copy' };
    const options = { header, subHeader, message: command, cssClass: 'command' };
    return (await this.#alert(options, button, $localize`Close`)) !== undefined;
  }

  async choose(actions: readonly Action[], header?: string): Promise<void> {
    const { ActionSheetController } = await import('@ionic/angular/action-sheet-controller');
    const sheet = await this.#injector.get(ActionSheetController).create({
      header,
      htmlAttributes: { 'aria-label': $localize`Actions` },
      buttons: actions.map(({ text, icon, destructive, run }) => ({
        text,
        icon,
        role: destructive ? 'destructive' : undefined,
        handler: () => void run(),
      })),
    });
    this.#sheetClosed = sheet.onDidDismiss();
    await sheet.present();
  }

  async #showToast(
    message: string,
    duration: number,
    action?: string,
  ): Promise<HTMLIonToastElement> {
    const { ToastController } = await import('@ionic/angular/toast-controller');
    const buttons = action ? [{ text: action, role: 'action' }] : [];
    // Ionic's own `tabindex` of -1 would put the button out of a keyboard's reach.
    const htmlAttributes = { tabindex: undefined };
    const toast = await this.#injector
      .get(ToastController)
      .create({ message, position: 'top', duration, buttons, htmlAttributes });
    await toast.present();
    return toast;
  }

  async #alert(
    options: AlertOptions,
    button?: { text: string; role: string },
    dismissal = button ? $localize`Cancel` : $localize`Close`,
  ): Promise<Record<string, string> | undefined> {
    const { AlertController } = await import('@ionic/angular/alert-controller');
    await this.#sheetClosed;
    const buttons = [{ text: dismissal, role: 'cancel' }, ...(button ? [button] : [])];
    const alert = await this.#injector.get(AlertController).create({ ...options, buttons });
    const box = alert.querySelector('input');
    box?.addEventListener('keydown', ({ key, isComposing }) => {
      if (key === 'Enter' && !isComposing)
        void alert.dismiss({ values: { text: box.value } }, button?.role);
    });
    await alert.present();
    box?.focus();
    box?.select();
    const { role, data } = await alert.onWillDismiss();
    return button && role === button.role ? (data?.values ?? {}) : undefined;
  }
}
