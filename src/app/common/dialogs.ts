import { inject, Injectable, Injector } from '@angular/core';
import type { AlertOptions } from '@ionic/angular';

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

  async preload(): Promise<void> {
    await Promise.allSettled([
      import('@ionic/angular/toast-controller'),
      import('@ionic/angular/action-sheet-controller'),
      import('@ionic/angular/alert-controller'),
    ]);
  }

  /** Shows a short message. With `action`, it resolves to whether that was pressed. */
  async toast(message: string, action?: string): Promise<boolean> {
    const { ToastController } = await import('@ionic/angular/toast-controller');
    const toast = await this.#injector.get(ToastController).create({
      message,
      position: 'top',
      duration: action ? 6000 : 2500,
      buttons: action ? [{ text: action, role: 'action' }] : [],
    });
    await toast.present();
    return (await toast.onDidDismiss()).role === 'action';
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
    await sheet.present();
  }

  async #alert(
    options: AlertOptions,
    button?: { text: string; role: string },
    dismissal = button ? $localize`Cancel` : $localize`Close`,
  ): Promise<Record<string, string> | undefined> {
    const { AlertController } = await import('@ionic/angular/alert-controller');
    const buttons = [{ text: dismissal, role: 'cancel' }, ...(button ? [button] : [])];
    const alert = await this.#injector.get(AlertController).create({ ...options, buttons });
    await alert.present();
    const { role, data } = await alert.onWillDismiss();
    return button && role === button.role ? (data?.values ?? {}) : undefined;
  }
}
