import { expect, type Locator } from '@playwright/test';
import { App } from '../support/app.ts';

/** The app, with what a user does in a conversation with a coding agent. */
export class Chat extends App {
  /** The latest reply. */
  readonly reply = this.replies.last();
  readonly ask = this.reply.locator('hf-ask-card').last();

  /** Taps the open ask's option. */
  async answer(label: RegExp | string): Promise<void> {
    await this.button(label).first().click();
  }

  async expectIdle(): Promise<void> {
    await expect(this.stopButton).toBeHidden();
    await expect(this.arriving).toHaveCount(0);
  }

  /** Waits until the latest reply has ended, with these words in it. */
  async expectReply(words: string): Promise<void> {
    await expect(this.reply).toContainText(words);
    await this.expectIdle();
  }

  picker(setting: 'Mode' | 'Model'): Locator {
    return this.button(new RegExp(`^${setting}:`));
  }

  async choose(setting: 'Mode' | 'Model', label: string): Promise<void> {
    await this.picker(setting).click();
    await this.page
      .getByRole('option', { name: new RegExp(`^${label}`, 'i') })
      .first()
      .click();
    await expect(this.picker(setting)).toHaveAccessibleName(new RegExp(label, 'i'));
  }

  /** Chooses a setting that has no picker of its own. */
  async chooseMore(setting: string, label: string): Promise<void> {
    const select = this.page.getByRole('combobox', { name: setting });
    if (!(await select.isVisible())) await this.button('More settings').click();
    await select.selectOption({ label });
    await this.page.keyboard.press('Escape');
  }

  /** Opens the latest reply's last tool card. */
  async openTool(): Promise<Locator> {
    const card = this.reply.locator('hf-tool-card').last();
    await card.locator('summary').waitFor();
    if ((await card.locator('details[open]').count()) === 0) await card.locator('summary').click();
    return card;
  }
}
