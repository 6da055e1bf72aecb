import { mkdirSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { SignIn } from '../../src/app/servers/sign-in.ts';
import { ScriptedAgent } from './world/agent.ts';
import { Device } from './world/device.ts';
import { GatewayMachine } from './world/gateway-machine.ts';
import type { World } from './world/world.ts';

/** One message, and all that its user has been promised about it. */
export interface Errand {
  readonly text: string;
  readonly conversation: Chat;
  readonly device: Device;
  readonly steer: boolean;
  /** Its request id, once the composer has cleared. */
  requestId?: string;
  /** How often its user has meant it to run. */
  wanted: number;
  /** When its device first showed it as stopped. */
  stoppedAt?: number;
  /** The answers that anyone has given to its ask. */
  readonly answers: string[];
}

/** One conversation, and what its users have done to it. */
export interface Chat {
  readonly id: string;
  /** For each device, the titles that may be its last: the newest stored one, and any tried since. */
  readonly titles: Map<Device, string[]>;
  renamed?: boolean;
  deletion?: 'tried' | 'stored';
  /** How many backups have been restored since it began. */
  rollbacks: number;
}

/** Everything in one simulated world, and the users' own notes of what they have asked for. */
export class Stage {
  readonly agent: ScriptedAgent;
  readonly gateway: GatewayMachine;
  readonly devices: Device[];
  readonly errands: Errand[] = [];
  readonly chats: Chat[] = [];
  /** The request ids for which anyone has pressed Stop, and whether an app has said that it is stored. */
  readonly stops = new Map<string, boolean>();
  /** The request ids whose ask has an answer that an app has said is stored. */
  readonly answered = new Set<string>();
  /** Undoes each fault that is in force. */
  readonly cures = new Set<() => void>();
  hasBackup = false;
  readonly folder: string;

  constructor(
    readonly world: World,
    root: string,
    editsFiles: boolean,
  ) {
    this.folder = join(root, 'project');
    mkdirSync(this.folder);
    if (editsFiles) execFileSync('git', ['init', '--quiet', '--template=', this.folder]);
    this.agent = new ScriptedAgent(world, editsFiles);
    this.gateway = new GatewayMachine(world, root, this.folder, this.agent);
    this.devices = ['phone', 'desk'].map((name) => new Device(name, world, this.gateway));
  }

  async open(): Promise<void> {
    const { gateway } = this;
    await gateway.start();
    for (const device of this.devices) {
      await device.start();
      const code = gateway.process.run(() => gateway.services!.access.newCode('owner'));
      const route = { baseUrl: 'https://gateway.test/', headers: {}, allowCleartext: false };
      const signIn = device.get(SignIn);
      await device.process.run(async () =>
        signIn.signIn(route, await signIn.probe(route), { code }),
      );
    }
  }

  close(): void {
    for (const { process } of [this.gateway, ...this.devices]) process?.kill();
    this.world.ending.dispose();
    for (const { stored } of this.devices) stored.close();
  }

  /** Asks the gateway's store, which must be up. */
  ask(sql: string, ...values: any[]): any[] {
    return this.gateway.process.run(() => this.gateway.services!.store.db.all(sql, ...values));
  }
}
