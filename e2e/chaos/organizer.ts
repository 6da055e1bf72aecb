import { setTimeout } from 'node:timers/promises';
import type { Conversation, Edit } from './conversations.ts';
import { storedRow, type Device } from './devices.ts';
import type { ChaosAgent } from './tasks.ts';

const WARNED_WITHIN_MS = 3000;
const STORED_WITHIN_MS = 1500;

/** Renames, pins, archives and deletes the conversation on a device's screen, through its menu. */
export class Organizer {
  /** Whether the device's database refuses writes, which is the only excuse for losing a rename. */
  writesFail = false;
  readonly #device: Device;
  readonly #agent: ChaosAgent;

  constructor(device: Device, agent: ChaosAgent) {
    this.#device = device;
    this.#agent = agent;
  }

  async rename(conversation: Conversation): Promise<string | undefined> {
    if (!(await this.#choose(/^Rename$/))) return undefined;
    const title = `名 ${this.#device.kind} ${conversation.edits.length}`;
    const dialog = this.#device.app.page.locator('ion-alert');
    await dialog.getByRole('textbox').fill(title);
    await dialog.getByRole('button', { name: 'Save' }).click();
    await dialog.waitFor({ state: 'detached' });
    return this.#note(conversation, 'title', title);
  }

  async pin(conversation: Conversation): Promise<string | undefined> {
    const chosen = await this.#choose(/^(Pin|Unpin)$/);
    return chosen && this.#note(conversation, 'pinned', chosen === 'Pin');
  }

  async archive(conversation: Conversation): Promise<string | undefined> {
    // A message that is still on its way would unarchive it when it arrives.
    const arrived = [...this.#agent.tasks.values()].every(
      (task) => task.conversation !== conversation.id || task.runs.length > 0,
    );
    const chosen = await this.#choose(/^(Archive|Unarchive)$/);
    return chosen && this.#note(conversation, 'archived', chosen === 'Archive', arrived);
  }

  async delete(conversation: Conversation): Promise<string | undefined> {
    if (!(await this.#choose(/^Delete$/))) return undefined;
    // Unfinished work brings a warning first.
    const { page } = this.#device.app;
    const confirm = page.getByRole('alertdialog').getByRole('button', { name: 'Delete' });
    await confirm.click({ timeout: WARNED_WITHIN_MS }).catch(() => undefined);
    return this.#note(conversation, 'deleted', true);
  }

  /** Picks the action that matches, and returns its name. A chat with no message has no menu. */
  async #choose(name: RegExp): Promise<string | undefined> {
    const { app } = this.#device;
    const menu = app.button('Conversation actions');
    if (!(await menu.isVisible())) return undefined;
    await menu.dispatchEvent('click');
    const sheet = app.page.locator('ion-action-sheet');
    const action = sheet.getByRole('button', { name });
    const chosen = await action.innerText();
    await action.click();
    await sheet.waitFor({ state: 'detached' });
    return chosen.trim();
  }

  async #note(
    conversation: Conversation,
    field: Edit['field'],
    value: Edit['value'],
    lasts = true,
  ): Promise<string> {
    const isStored = async () => {
      const row = await storedRow(this.#device, conversation.id);
      if (!row) return field === 'deleted';
      return (field === 'title' ? row[field] : Boolean(row[field])) === value;
    };
    const deadline = Date.now() + STORED_WITHIN_MS;
    let stored = await isStored();
    for (; !stored && Date.now() < deadline; stored = await isStored()) await setTimeout(100);
    const owed = lasts && (stored || (field === 'title' && !this.writesFail));
    conversation.edits.push({ device: this.#device.kind, field, value, owed });
    return `${conversation.id} ${field}=${value}${stored ? '' : ' (not stored)'}`;
  }
}
