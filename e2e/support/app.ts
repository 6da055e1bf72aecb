import { expect, type Locator, type Page, type Request } from '@playwright/test';
import { editStored } from './saves.ts';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { STATUS } from './status.ts';
import type { Run, TestAgent } from './test-agent.ts';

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
  /** The rows of the conversation list. */
  readonly rows: Locator;
  /** The messages that wait behind a running task. */
  readonly followUps: Locator;
  /** The page's requests that have had no answer yet, apart from the long poll. */
  readonly #unanswered = new Set<Request>();

  constructor(page: Page) {
    this.page = page;
    this.composer = page.getByRole('textbox', { name: 'Message', exact: true });
    this.sendButton = this.button('Send');
    this.stopButton = this.button('Stop');
    this.messages = page.locator('article[data-role]:visible');
    this.replies = page.locator('article[data-role="assistant"]:visible');
    this.arriving = page.locator('article[aria-busy="true"]:visible');
    this.rows = page
      .getByRole('navigation', { name: 'Conversations' })
      .locator('a[href*="/chat/"]');
    this.followUps = page.getByRole('list', { name: 'Queued' }).getByRole('listitem');
    page.on(
      'request',
      (request) => request.url().includes('wait=') || this.#unanswered.add(request),
    );
    page.on('response', (response) => this.#unanswered.delete(response.request()));
    page.on('requestfailed', (request) => this.#unanswered.delete(request));
    page.on('load', () => this.#unanswered.clear());
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Visible text anywhere on the screen. */
  text(text: string | RegExp): Locator {
    return this.page.getByText(text).filter({ visible: true }).first();
  }

  /** A conversation's row in the list. */
  row(title: string): Locator {
    return this.page
      .getByRole('navigation', { name: 'Conversations' })
      .getByRole('link', { name: title });
  }

  /** Follows a pairing link, and waits for the new chat. */
  async pair(baseUrl: string, code: string): Promise<void> {
    await this.page.goto(`${baseUrl}#pair=${code}`);
    await expect(this.page).toHaveURL(/#\/chat\//, { timeout: 30_000 });
    await expect(this.composer).toBeEditable();
  }

  /** Opens the app that `appUrl` serves, and enters another server's address in it. */
  async enterAddress(appUrl: string, address: string, headers?: string): Promise<void> {
    await this.page.goto(`${appUrl}#/connect`);
    await this.page.getByRole('textbox', { name: 'Server address' }).fill(address);
    if (headers) {
      await this.text('Extra headers').click();
      await this.page.getByRole('textbox', { name: 'Headers' }).fill(headers);
    }
    await this.button('Continue').click();
  }

  /** Fills in the sign-in form that is on screen. */
  async signIn(secret: string | { username: string; password: string }): Promise<void> {
    if (typeof secret === 'string') {
      await this.page.getByLabel('Pairing code or token').fill(secret);
    } else {
      await this.page.getByLabel('User name').fill(secret.username);
      await this.page.getByLabel('Password', { exact: true }).fill(secret.password);
    }
    await this.button('Connect').click();
  }

  /** Opens the settings of the server whose name or address matches. */
  async openServer(name: string | RegExp = /127\.0\.0\.1/): Promise<void> {
    await this.page.getByRole('link', { name: 'Settings' }).click();
    await this.page.getByRole('main').getByRole('link', { name }).click();
  }

  /**
   * Makes this an account that shares conversations by the session protocol, as one does on a gateway
   * from before the `conversations` feature, and opens a new chat.
   */
  async share(): Promise<void> {
    await this.page.route('**/info', async (route) => {
      const response = await route.fetch().catch(() => undefined);
      if (!response?.ok()) return route.abort();
      const { features, ...info } = await response.json();
      const older = features.filter((each: string) => each !== 'conversations');
      await route.fulfill({ response, json: { ...info, features: older } });
    });
    const statement = `UPDATE servers SET protocol = 'session', features = replace(features, '"conversations"', '""')`;
    const native = await this.page.evaluate(async (statement) => {
      const { Capacitor } = window as any;
      if (!Capacitor.isNativePlatform()) return false;
      const set = [{ statement, values: [] }];
      await Capacitor.Plugins.CapacitorSQLite.executeSet({ database: 'holdfast', set });
      return true;
    }, statement);
    if (!native) await editStored(this.page, statement);
    await this.reload();
    await this.newChat();
  }

  /** Renames the open conversation. */
  async rename(title: string): Promise<void> {
    await this.act('Rename');
    const dialog = this.page.getByRole('alertdialog');
    await dialog.getByRole('textbox').fill(title);
    await dialog.getByRole('button').last().click();
    await expect(this.row(title)).toBeVisible();
  }

  async newChat(): Promise<void> {
    await this.button('New chat').click();
    await expect(this.messages).toHaveCount(0);
    await expect(this.composer).toBeEditable();
  }

  /** Opens a conversation from the list. */
  async open(title: string): Promise<void> {
    await this.row(title).click();
    await expect(this.row(title)).toHaveAttribute('aria-current', 'page');
  }

  /** Picks files for the next message. */
  async attach(...files: { name: string; mimeType: string; buffer: Buffer }[]): Promise<void> {
    await expect(this.composer).toBeEditable();
    await this.page.locator('input[type=file]').first().setInputFiles(files);
    for (const { name } of files) await expect(this.text(name)).toBeVisible();
  }

  /** Sends a message, and waits until the composer clears, which promises that it is stored. */
  async send(text: string): Promise<void> {
    await this.composer.fill(text);
    await this.sendButton.click();
    await expect(this.composer).toHaveValue('');
  }

  /** Sends a message, and waits until the start of its reply is on screen. */
  async begin(agent: TestAgent, text: string, start: string): Promise<Run> {
    await this.send(text);
    const run = await agent.run(text);
    run.say(start);
    await expect(this.arriving).toContainText(start);
    return run;
  }

  /** Presses Stop while the server is out of reach, and waits until the app has taken it on. */
  async stop(): Promise<void> {
    await this.stopButton.click();
    await expect(this.text(STATUS.stopping)).toBeVisible();
  }

  /** Taps one place twice, as a finger does: the second tap lands on whatever is there by then. */
  async doubleTap(control: Locator, gapMs = 200): Promise<void> {
    await control.click({ trial: true });
    const { x, y, width, height } = (await control.boundingBox())!;
    const tap = () => this.page.mouse.click(x + width / 2, y + height / 2);
    await Promise.all([tap(), setTimeout(gapMs).then(tap)]);
  }

  /** Picks one of the open conversation's actions. */
  async act(name: string): Promise<void> {
    await this.button('Conversation actions').click();
    await this.button(name).click();
    await expect(this.page.locator('ion-action-sheet')).toHaveCount(0);
  }

  /** Deletes the open conversation, which has unfinished work and so asks first. */
  async deleteRunning(): Promise<void> {
    await this.act('Delete');
    await this.page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
  }

  /** The open conversation, as its export. */
  async exported(): Promise<string> {
    const download = this.page.waitForEvent('download');
    await this.act('Export as Markdown');
    return text(await (await download).createReadStream());
  }

  /** Waits until the service worker has stored the app and serves this page. */
  async expectInstalled(): Promise<void> {
    const served = () => this.page.evaluate(() => navigator.serviceWorker.controller !== null);
    await this.hurry(expect.poll(served).toBe(true));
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
      // A busy machine's slow answer must not look like a timeout.
      await Promise.race([watched, setTimeout(this.#unanswered.size > 0 ? 1000 : 50)]);
      if (!over) await this.page.clock.fastForward(stepMs);
    }
    return watched;
  }
}

const AT_ONCE = { timeout: 500 };
const POLLING = { intervals: [50], timeout: 45_000 };
