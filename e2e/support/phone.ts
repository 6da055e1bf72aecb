import files from '@fastify/static';
import type { BrowserContext, Page } from '@playwright/test';
import Fastify from 'fastify';
import { once } from 'node:events';
import { globSync, mkdtempSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from './app.ts';
import { freeze } from './freeze.ts';
import { JavaHost } from './java-host.ts';
import { NativePlugins } from './native-plugins.ts';

const ROOT = join(import.meta.dirname, '../..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');
const NATIVE_BRIDGE = read(
  'node_modules/@capacitor/android/capacitor/src/main/assets/native-bridge.js',
);
const HOST_METHODS = [
  ...read('android/app/src/main/java/app/holdfast/stream/StreamHostPlugin.java').matchAll(
    /@PluginMethod\s+public void (\w+)/g,
  ),
].map(([, name]) => name);

/** The events that Capacitor keeps until a page listens for them. */
const RETAINED = ['appUrlOpen'];

/**
 * The device rig: the production web build in Chromium under Capacitor's own `native-bridge.js`,
 * with its `StreamHost` calls carried to the real Java core. The page has an origin of its own, so
 * nothing that works here depends on CORS.
 */
export class Phone implements AsyncDisposable {
  readonly folder = mkdtempSync(join(tmpdir(), 'holdfast-rig-'));
  readonly host = new JavaHost(this.folder);
  readonly plugins = new NativePlugins(this.folder);
  /** The page that is open now, as a user sees it. */
  app!: App;
  /** Sees each `StreamHost` call first, and may change it or answer it. */
  intercept?: (method: string, options: any) => Promise<object | undefined>;
  /** How many messages have crossed the bridge to the page. */
  bridgeMessages = 0;
  readonly #context: BrowserContext;
  readonly #server = Fastify({ forceCloseConnections: true });
  #listeners: { pluginId: string; eventName: string; callbackId: string }[] = [];
  #retained: [string, string, object][] = [];
  #thaw?: () => Promise<void>;
  #distributors: object[] = [];
  #online = true;
  #unplugged = false;

  private constructor(context: BrowserContext) {
    this.#context = context;
    this.host.on('hint', (name, data) => this.#emit('StreamHost', name, data));
  }

  /** A phone with the app installed and open. */
  static async start(context: BrowserContext, web = join(ROOT, 'www')): Promise<Phone> {
    const phone = new Phone(context);
    await phone.#server.register(files, { root: web });
    // Capacitor's own server gives the page a stored file at such an address.
    const prefix = `/_capacitor_file_${phone.folder}/`;
    await phone.#server.register(files, { root: phone.folder, prefix, decorateReply: false });
    await phone.#server.listen({ host: '127.0.0.1', port: 0 });
    await phone.launch();
    return phone;
  }

  get inForeground(): boolean {
    return !this.#thaw && !this.app.page.isClosed();
  }

  /** Opens the app in a new page, in a new process if the last one is dead. */
  async launch(route = ''): Promise<App> {
    if (this.app) await this.destroyPage();
    await this.#ensureProcess();
    await this.host.tell('foreground', true);
    const page = await this.#context.newPage();
    await page.exposeFunction(
      'toNative',
      (message: string) => void this.#dispatch(page, JSON.parse(message)),
    );
    await page.addInitScript(this.#bridgeScript());
    this.app = new App(page);
    await page.goto(`${this.#server.listeningOrigin}/${route}`);
    return this.app;
  }

  /** Opens a pairing link as Android would, and accepts what it fills in. */
  async pair(url: string, code: string): Promise<void> {
    this.#emit('App', 'appUrlOpen', {
      url: `holdfast://pair?${new URLSearchParams({ url, code })}`,
    });
    await this.app.text('A link filled this in').waitFor();
    await this.app.button('Continue').click();
    await this.app.button('Connect').click();
    await this.app.composer.waitFor();
  }

  /** Puts the account on the session protocol. It stays there only behind `OLDER_GATEWAY`. */
  async share(): Promise<void> {
    await this.destroyPage();
    this.plugins.database.exec(`UPDATE servers SET protocol = 'session'`);
    await (await this.launch()).composer.waitFor();
  }

  /** Pockets the phone: the page is told, and then frozen. */
  async background(): Promise<void> {
    await this.host.tell('foreground', false);
    this.#emit('App', 'appStateChange', { isActive: false });
    this.#thaw = await freeze(this.app.page);
  }

  async foreground(): Promise<void> {
    await this.#thaw?.();
    this.#thaw = undefined;
    await this.host.tell('foreground', true);
    this.#emit('App', 'appStateChange', { isActive: true });
  }

  /** A swipe from Recents, or a dead renderer: the page goes and the process stays. */
  async destroyPage(): Promise<void> {
    this.#listeners = [];
    this.#thaw = undefined;
    await this.app.page.close();
    if (this.host.alive) await this.host.tell('foreground', false);
  }

  /** Kills the process, and the page with it. */
  async kill(): Promise<void> {
    await this.host.kill();
    await this.destroyPage();
  }

  /** Kills the process, and leaves only this share of each journal file. */
  async tearJournal(share: number): Promise<void> {
    await this.kill();
    for (const file of globSync(join(this.folder, 'journals/*/*.jsonl')))
      truncateSync(file, Math.floor(statSync(file).size * share));
  }

  /** With no network nothing is reached, unless the server is on `loopback`. */
  async setOnline(online: boolean, { loopback = false } = {}): Promise<void> {
    this.#online = online;
    this.#unplugged = !online && !loopback;
    if (this.host.alive) await this.#reportNetwork();
  }

  async install(distributor: { id: string; name: string }): Promise<void> {
    this.#distributors.push(distributor);
    if (this.host.alive) await this.host.tell('distributors', this.#distributors);
  }

  /** Switches push on in Settings, and goes back. */
  async turnPushOn(): Promise<void> {
    const { page } = this.app;
    const before = page.url();
    await this.background();
    await this.foreground();
    await page.goto(new URL('#/settings', before).href);
    await page.getByRole('switch', { name: 'Push notifications' }).check();
    await this.app.text('Push is on.').waitFor();
    await page.goto(before);
  }

  /** Presses a notification's button, with a text if it takes one. */
  press(action: string, typed?: string): Promise<boolean> {
    return this.#wakeFor(() => this.host.tell('action', { action, typed }));
  }

  /** Has a distributor's broadcast arrive. */
  push(message: object): Promise<boolean> {
    return this.#wakeFor(() => this.host.tell('push', message));
  }

  /** Runs the delivery job, if one is scheduled and there is a network. */
  async runJob(): Promise<boolean> {
    if (!this.host.jobScheduled || !this.#online) return true;
    return this.#wakeFor(() => this.host.runJob());
  }

  /** Has the process die just before its nth write, call, notification or job from now. */
  async dieAtStep(step: number): Promise<void> {
    await this.#ensureProcess();
    await this.host.tell('dieAfter', step);
  }

  /** Taps a notification, from wherever the app is. The host hears of it before any page does. */
  async tap({ tag, target }: { tag: string; target: object }): Promise<App> {
    this.host.shade.delete(tag);
    await this.#wakeFor(() => this.host.tell('tap', target));
    if (this.app.page.isClosed()) await this.launch();
    else await this.foreground();
    return this.app;
  }

  /** Runs the host's clock fast until `wait` is over. */
  async hurry<T>(wait: Promise<T>, stepMs = 1000): Promise<T> {
    const timer = setInterval(() => void this.host.tell('skip', stepMs), 100);
    return wait.finally(() => clearInterval(timer));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.kill();
    await this.#server.close();
    this.plugins.database.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async #ensureProcess(): Promise<void> {
    if (this.host.alive) return;
    this.host.start();
    await this.host.tell('distributors', this.#distributors);
    await this.#reportNetwork();
  }

  /** Starts the process for an event, as Android does. It resolves to false if that dies first. */
  async #wakeFor(event: () => Promise<unknown>): Promise<boolean> {
    await this.#ensureProcess();
    const done = new AbortController();
    const died = once(this.host, 'died', done).then(() => false);
    return Promise.race([event().then(() => true), died]).finally(() => done.abort());
  }

  async #reportNetwork(): Promise<void> {
    await this.host.tell('unplugged', this.#unplugged);
    await this.host.tell('online', this.#online);
  }

  /** What Capacitor's `JSInjector` puts in the page. */
  #bridgeScript(): string {
    const plugins = {
      ...this.plugins.methods,
      StreamHost: Object.fromEntries(HOST_METHODS.map((name) => [name, true])),
    };
    const headers = Object.entries(plugins).map(([name, methods]) => ({
      name,
      methods: [
        ...Object.keys(methods).map((name) => ({ name, rtype: 'promise' })),
        { name: 'addListener' },
        { name: 'removeListener' },
      ],
    }));
    return `window.androidBridge = { postMessage: (message) => void window.toNative(message) };
      window.Capacitor = { DEBUG: false, isLoggingEnabled: false, Plugins: {} };
      window.WEBVIEW_SERVER_URL = location.origin;
      ${NATIVE_BRIDGE}
      window.Capacitor.PluginHeaders = ${JSON.stringify(headers)};`;
  }

  async #dispatch(page: Page, { callbackId, pluginId, methodName, options }: any): Promise<void> {
    if (page !== this.app.page || !pluginId) return;
    if (methodName === 'addListener') {
      this.#listeners.push({ pluginId, eventName: options.eventName, callbackId });
      for (const event of this.#retained.splice(0)) this.#emit(...event);
      return;
    }
    try {
      const data =
        pluginId === 'StreamHost'
          ? ((await this.intercept?.(methodName, options)) ??
            (await this.host.call(methodName, options)))
          : this.plugins.methods[pluginId][methodName](options);
      this.#post(page, { callbackId, pluginId, methodName, success: true, save: false, data });
    } catch (error) {
      this.#post(page, {
        callbackId,
        pluginId,
        methodName,
        success: false,
        save: false,
        error: { message: String(error) },
      });
    }
  }

  #emit(plugin: string, event: string, data: object): void {
    const listeners = this.#listeners.filter(
      ({ pluginId, eventName }) => pluginId === plugin && eventName === event,
    );
    if (listeners.length === 0 && RETAINED.includes(event))
      this.#retained.push([plugin, event, data]);
    for (const listener of listeners)
      this.#post(this.app.page, { ...listener, success: true, save: true, data });
  }

  #post(page: Page, message: object): void {
    this.bridgeMessages++;
    // A page that has gone hears nothing more.
    page
      .evaluate(
        (data) => (window as any).androidBridge.onmessage({ data }),
        JSON.stringify(message),
      )
      .catch(() => undefined);
  }
}
