import { setTimeout } from 'node:timers/promises';
import type { Distributor } from '../support/distributor.ts';
import { CHANGE, MESSAGE, SEND_FRAME, type Fault } from '../support/faults.ts';
import type { FaultyProxy } from '../support/faulty-proxy.ts';
import type { Conversation } from './conversations.ts';
import type { Device } from './devices.ts';
import type { ChaosGateway } from './gateway.ts';
import { Organizer } from './organizer.ts';
import type { Random } from './random.ts';
import { Shade } from './shade.ts';
import type { ChaosAgent } from './tasks.ts';
import { User } from './user.ts';

const NOT_A_FRAME = /^(?!FRAME)/;

/** What all the devices of a campaign share. */
export interface Stage {
  readonly protocol: 'task' | 'session';
  readonly gateway: ChaosGateway;
  readonly distributor: Distributor;
  readonly agent: ChaosAgent;
  readonly random: Random;
  readonly conversations: Conversation[];
  /** All that has been done, for a failure's report. */
  readonly schedule: string[];
}

/** What a proxy or a tunnel says when its back end is away. */
function bareStatus(random: Random): Fault {
  const bodies = ['', '<h1>Offline</h1>', { error: 'not found' }, { message: 'no Route matched' }];
  return { kind: 'status', status: random.pick([403, 404, 410]), body: random.pick(bodies) };
}

/** One device with its user and its own network, and all that can go wrong for it. */
export class Seat {
  readonly device: Device;
  readonly network: FaultyProxy;
  readonly user: User;
  readonly organizer: Organizer;
  /** Only a phone has notifications. */
  readonly shade?: Shade;
  faults = 0;
  readonly #stage: Stage;
  #pairedAtRevocation = 0;

  constructor(stage: Stage, device: Device, network: FaultyProxy) {
    this.#stage = stage;
    this.device = device;
    this.network = network;
    this.user = new User(device, stage.agent, stage.random, stage.conversations);
    this.organizer = new Organizer(device, stage.agent);
    this.shade = device.phone && new Shade(device.phone, this.user, stage);
  }

  async pair(): Promise<void> {
    const { gateway } = this.#stage;
    this.#pairedAtRevocation = gateway.revocations;
    await this.device.pair(this.network.url, await gateway.newCode());
  }

  /** Causes the named fault, or any. */
  async fault(name?: string): Promise<void> {
    const faults = this.#faults();
    const which = name ?? this.#stage.random.pick(Object.keys(faults));
    this.faults++;
    this.#stage.schedule.push(`  fault on ${this.device.kind}: ${which}`);
    await faults[which]();
    if (which === 'tearJournal') this.shade?.forgiveTornMessages();
  }

  async heal(): Promise<void> {
    const { device } = this;
    this.network.heal();
    this.organizer.writesFail = false;
    await device.wake();
    await Promise.all([device.heal(), device.failWrites(false), device.setOnline(true)]);
    if (this.#pairedAtRevocation === this.#stage.gateway.revocations) return;
    await this.user.visit();
    await this.pair();
  }

  async wait(): Promise<void> {
    await setTimeout(60);
    await this.device.skip(this.#stage.random.pick([1000, 3000, 50_000]));
  }

  #faults(): Record<string, () => unknown> {
    const { gateway, random, protocol } = this.#stage;
    const { device, network } = this;
    const once = (fault: Fault, on?: RegExp) =>
      network.inject(fault, { on, times: 1 + random.below(2) });
    const loseAnswer = (on: RegExp) => () => once({ kind: 'lose-answer' }, on);
    return {
      ...device.faults,
      cut: () => network.cut(),
      reset: () => once({ kind: 'reset', after: random.below(5) }),
      mute: () => network.strike({ kind: 'mute' }),
      slow: () => once({ kind: 'slow', ms: 40 }),
      split: () => once({ kind: 'split', bytes: 1 + random.below(9) }),
      loseAnswer: loseAnswer(protocol === 'task' ? MESSAGE : SEND_FRAME),
      ...(protocol === 'task' && { loseChangeAnswer: loseAnswer(CHANGE) }),
      status() {
        const status = random.pick([429, 500, 502, 503, 504]);
        once({ kind: 'status', status, body: {}, headers: { 'retry-after': '2' } }, NOT_A_FRAME);
      },
      bareStatus: () => once(bareStatus(random), NOT_A_FRAME),
      tunnelDown() {
        network.inject(bareStatus(random), { on: NOT_A_FRAME });
        network.cut();
      },
      networkDown() {
        network.down();
        return device.setOnline(false);
      },
      failWrites: () => device.failWrites((this.organizer.writesFail = true)),
      killGateway: () => gateway.kill(),
      revoke: () => gateway.revoke(),
    };
  }
}
