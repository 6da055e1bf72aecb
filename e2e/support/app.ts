import { expect, type Locator, type Page } from '@playwright/test';

/** The app as a user sees it: by roles, names and text. */
export class App {
  readonly page: Page;
  readonly composer: Locator;
  readonly sendButton: Locator;
  readonly stopButton: Locator;
  /** Every message, the user's and the agent's, in order. */
  readonly messages: Locator;
  readonly replies: Locator;
  /** Replies that are still arriving. */
  readonly arriving: Locator;

  constructor(page: Page) {
    this.page = page;
    this.composer = page.getByRole('textbox', { name: 'Message', exact: true });
    this.sendButton = this.button('Send');
    this.stopButton = this.button('Stop');
    this.messages = page.locator('article[data-role]:visible');
    this.replies = page.locator('article[data-role="assistant"]:visible');
    this.arriving = page.locator('article[aria-busy="true"]:visible');
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Visible text anywhere on the screen. */
  text(text: string | RegExp): Locator {
    return this.page.getByText(text).filter({ visible: true }).first();
  }

  /** Follows a pairing link, and waits for the new chat. */
  async pair(baseUrl: string, code: string): Promise<void> {
    await this.page.goto(`${baseUrl}#pair=${code}`);
    await expect(this.composer).toBeEditable();
  }

  /** Sends a message, and waits until the composer clears, which promises that it is stored. */
  async send(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.sendButton.click();
    await expect(this.composer).toHaveValue('');
  }

  /** Throws away everything that the page had only in memory. */
  async reload(): Promise<void> {
    await this.page.reload();
    await expect(this.composer).toBeVisible();
  }

  /** The conversation on screen holds exactly these messages, and nothing is running in it. */
  async expectSettled(...texts: string[]): Promise<void> {
    await expect(async () => {
      await expect(this.messages).toHaveText(texts, AT_ONCE);
      await expect(this.arriving).toHaveCount(0, AT_ONCE);
      await expect(this.stopButton).toBeHidden(AT_ONCE);
    }).toPass(POLLING);
  }

  /**
   * Runs the page's clock fast until `wait` is over, so that back-off and timeouts cost no real
   * time. The page needs Playwright's clock installed.
   */
  async hurry<T>(wait: Promise<T>, stepMs = 1000): Promise<T> {
    let over = false;
    const watched = wait.finally(() => (over = true));
    while (!over) {
      await this.page.clock.fastForward(stepMs);
      await Promise.race([watched, this.page.waitForTimeout(50)]);
    }
    return watched;
  }
}

const AT_ONCE = { timeout: 500 };
const POLLING = { intervals: [50], timeout: 45_000 };
