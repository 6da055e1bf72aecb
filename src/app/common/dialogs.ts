import { inject, Injectable, Injector } from '@angular/core';
import type { AlertInput } from '@ionic/angular';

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

  async confirm(header: string, message: string, action: string): Promise<boolean> {
    const button = { text: action, role: 'destructive' };
    return (await this.#alert(header, message, button)) !== undefined;
  }

  /** Asks for one line of text. It resolves to undefined if the user cancels. */
  async prompt(header: string, value: string): Promise<string | undefined> {
    const input = { name: 'text', value, attributes: { 'aria-label': header, maxlength: 80 } };
    const button = { text: $localize`Save`, role: 'save' };
    return (await this.#alert(header, undefined, button, [input]))?.['text'];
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
    header: string,
    message: string | undefined,
    button: { text: string; role: string },
    inputs: AlertInput[] = [],
  ): Promise<Record<string, string> | undefined> {
    const { AlertController } = await import('@ionic/angular/alert-controller');
    const buttons = [{ text: $localize`Cancel`, role: 'cancel' }, button];
    const alert = await this.#injector
      .get(AlertController)
      .create({ header, message, buttons, inputs });
    await alert.present();
    const { role, data } = await alert.onWillDismiss();
    return role === button.role ? (data?.values ?? {}) : undefined;
  }
}
