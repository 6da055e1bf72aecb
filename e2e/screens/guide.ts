import { expect, type Locator, type Page } from '@playwright/test';
import chinese from '../../src/translations/zh-Hans.json' with { type: 'json' };

/** Takes a look at the screen, under a name. */
export type Look = (name: string) => Promise<void>;

/** Works the app in either language. Its methods take a control's English name. */
export class Guide {
  readonly page: Page;
  readonly composer: Locator;
  readonly #language: 'en' | 'zh';
  readonly #look: Look;

  constructor(page: Page, language: 'en' | 'zh', look: Look) {
    this.page = page;
    this.#language = language;
    this.#look = look;
    this.composer = page.getByRole('textbox', { name: this.t('Message'), exact: true });
  }

  /** Translates one of the app's messages. */
  readonly t = (english: string): string =>
    this.#language === 'en' ? english : (chinese as Record<string, string>)[english];

  readonly press = (name: string, role: 'button' | 'link' = 'button'): Promise<void> =>
    this.page
      .getByRole(role, { name: this.t(name), exact: true })
      .last()
      .click();

  /** Picks one of the open conversation's actions. */
  readonly act = async (name: string): Promise<void> => {
    await this.press('Conversation actions');
    const sheet = this.page.locator('ion-action-sheet');
    await sheet.getByRole('button', { name: this.t(name), exact: true }).click();
    await expect(sheet).toHaveCount(0);
  };

  /** Waits until a text is on screen and nothing moves, and then looks. */
  readonly at = async (name: string, text: string): Promise<void> => {
    await this.page.getByText(text).filter({ visible: true }).first().waitFor();
    await this.page.waitForFunction(() =>
      document.getAnimations().every(({ playState }) => playState !== 'running'),
    );
    await this.#look(name);
  };

  readonly send = async (text: string): Promise<void> => {
    await this.composer.fill(text);
    await this.press('Send');
    await expect(this.composer).toHaveValue('');
  };

  readonly newChat = async (agent: string): Promise<void> => {
    await this.page.goto(new URL('#/', this.page.url()).href);
    await this.composer.click();
    await this.page.getByRole('combobox', { name: this.t('Agent') }).selectOption(agent);
  };
}
