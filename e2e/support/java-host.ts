import { spawn, type ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';

const TARGET = join(import.meta.dirname, '../../android/jvm/core/target');

/** What `Rig.java` can be told, besides a plugin call. */
type Operation =
  | 'foreground'
  | 'online'
  | 'unplugged'
  | 'timeout'
  | 'action'
  | 'push'
  | 'tap'
  | 'distributors'
  | 'dieAfter'
  | 'share'
  | 'skip'
  | 'stopClock'
  | 'jumpClock'
  | 'diskFull'
  | 'refuseService'
  | 'sync';

/** What the host has spent in this life. */
export interface Counters {
  readonly bytesWritten: number;
  readonly flushes: number;
  readonly hints: number;
  /** The bytes of event streams that it has dealt with. */
  readonly bytesTaken: number;
  readonly wakeLockMs: number;
  readonly alarmsSet: number;
  readonly alarmsFired: number;
  /** How far off its alarm is, if one is set. */
  readonly alarmInMs?: number;
}

/** The Android host's real core in a JVM of its own, with what it has asked of Android. */
export class JavaHost extends EventEmitter<{
  hint: [string, object];
  distributor: [any];
  died: [];
}> {
  /** The foreground service's notification, while the service runs. */
  service?: { title: string; status: string; progress: any; count: number; stop: string };
  wakeLock = false;
  /** Every notification that was shown, over all its lives. */
  readonly notices: any[] = [];
  /** The ones that are showing, by tag. Android keeps them, and the job, when the process dies. */
  readonly shade = new Map<string, any>();
  jobScheduled = false;
  /** The files that it has offered to other apps. */
  readonly offers: { path: string; name: string; toShare: boolean }[] = [];
  /** Exceptions that the host caught and should never have met, and connections that it leaked. */
  readonly bugs: string[] = [];
  readonly folder: string;
  readonly #pending = new Map<number, PromiseWithResolvers<any>>();
  #child?: ChildProcess;
  #lastId = 0;
  #schedulings = 0;

  constructor(folder: string) {
    super();
    this.folder = folder;
  }

  get alive(): boolean {
    return this.#child !== undefined;
  }

  start(): void {
    const libraries = readFileSync(join(TARGET, 'classpath'), 'utf8');
    const classpath = [join(TARGET, 'classes'), join(TARGET, 'test-classes'), libraries].join(
      delimiter,
    );
    const flags = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xmx256m', '-cp', classpath];
    const java = join(process.env['JAVA_HOME'] ?? '', 'bin/java');
    const child = spawn(java, [...flags, 'app.holdfast.stream.core.Rig', this.folder], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    child.stdin.on('error', () => undefined);
    createInterface(child.stdout).on(
      'line',
      (line) => line.endsWith('}') && this.#receive(line, child),
    );
    child.on('close', () => child === this.#child && this.#onDeath());
    this.#child = child;
    void this.#send({ op: 'shade', value: [...this.shade.values()].map(({ posted }) => posted) });
  }

  /** Runs the delivery job, as Android does when there is a network. */
  async runJob(): Promise<void> {
    const scheduled = this.#schedulings;
    const again = await this.#send({ op: 'job' });
    if (!again && scheduled === this.#schedulings) this.jobScheduled = false;
  }

  /** Adds to `bugs` if the host holds a connection that no call is using. */
  async audit(): Promise<void> {
    const child = this.#child;
    if (!child || child.exitCode !== null) return;
    const { leaked } = await this.#send({ op: 'audit' });
    if (leaked) this.bugs.push(`${leaked} leaked connections`);
  }

  /** SIGKILL, after an audit. Calls that were under way are never answered, as on a phone. */
  async kill(): Promise<void> {
    const child = this.#child;
    if (!child) return;
    const audited = this.audit();
    this.#child = undefined;
    const closed = once(child, 'close');
    // It may die by itself first, if it was told to.
    await Promise.race([audited, closed]);
    child.kill('SIGKILL');
    await closed;
    this.#onDeath();
  }

  call(method: string, value: object): Promise<any> {
    return this.#send({ op: 'call', method, value });
  }

  /** Where the first account's journal ends. Nothing, once the app has acknowledged it all. */
  async journalHead(): Promise<{ seq: number } | undefined> {
    const [serverId] = Object.keys((await this.call('getState', {})).accounts);
    return (await this.call('getJournalHead', { serverId })).head;
  }

  /** Resolves, with the host's counters, once it has done all that this set off. */
  tell(op: Operation, value?: unknown): Promise<Counters> {
    return this.#send({ op, value });
  }

  #onDeath(): void {
    this.#child = undefined;
    this.#pending.clear();
    this.service = undefined;
    this.wakeLock = false;
    this.emit('died');
  }

  #send(command: object): Promise<any> {
    const answer = Promise.withResolvers();
    this.#pending.set(++this.#lastId, answer);
    this.#child?.stdin!.write(`${JSON.stringify({ id: this.#lastId, ...command })}\n`);
    return answer.promise;
  }

  #receive(line: string, from: ChildProcess): void {
    let message;
    try {
      message = JSON.parse(line);
    } catch (error) {
      // The last line of a killed process may be cut short.
      if (from === this.#child) throw error;
      return;
    }
    if (message.event === 'phone') {
      ({ service: this.service, wakeLock: this.wakeLock } = message);
      const { notice, posted } = message;
      if (notice) this.notices.push(notice);
      if (notice) this.shade.set(notice.tag, { ...notice, posted });
    } else if (message.event === 'withdrawn') {
      this.shade.delete(message.tag);
    } else if (message.event === 'job') {
      this.jobScheduled = true;
      this.#schedulings++;
    } else if (message.event === 'offer') {
      this.offers.push(message.offer);
    } else if (message.event === 'distributor') {
      this.emit('distributor', message.broadcast);
    } else if (message.event === 'hint') {
      this.emit('hint', message.name, message.data);
    } else if (message.event === 'bug') {
      this.bugs.push(message.message);
    } else {
      const answer = this.#pending.get(message.id);
      this.#pending.delete(message.id);
      if (message.error) answer?.reject(new Error(message.error));
      else answer?.resolve(message.result);
    }
  }
}
