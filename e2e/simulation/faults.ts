import type { Stage } from './stage.ts';
import type { Device } from './world/device.ts';
import type { Dice } from './world/dice.ts';
import { WEATHERS, type Weather } from './world/link.ts';
import type { Machine } from './world/world.ts';

const DAY_MS = 86_400_000;

type Fault = (stage: Stage, device: Device, dice: Dice) => void;

/** Has a fault cured after a while, or when the story ends. */
function forAWhile({ world, cures }: Stage, dice: Dice, undo: () => void): void {
  const cure = () => cures.delete(cure) && undo();
  cures.add(cure);
  world.outside.after(dice.span(500, 90_000), cure);
}

function fillDisk(stage: Stage, machine: Machine, dice: Dice): void {
  machine.diskFull = true;
  forAWhile(stage, dice, () => (machine.diskFull = false));
}

function doom({ cures }: Stage, machine: Machine, dice: Dice): void {
  machine.diesIn = dice.span(1, 24);
  cures.add(() => (machine.diesIn = undefined));
}

function aim(pathEnd: string, weather: Weather): Fault {
  return ({ cures }, { link }) => {
    link.aimed.set(pathEnd, weather);
    cures.add(() => link.aimed.delete(pathEnd));
  };
}

/** Everything that can go wrong, by name. */
export const FAULTS: Record<string, Fault> = {
  ...Object.fromEntries(
    WEATHERS.map((weather): [string, Fault] => [
      weather,
      (stage, { link }, dice) => {
        link.weather.set(weather, dice.pick([0.2, 0.5, 1])!);
        forAWhile(stage, dice, () => link.weather.delete(weather));
      },
    ]),
  ),
  lateMessage: aim('/message', 'late'),
  proxyOnStop: aim('/cancel', 'proxy'),
  lateAnswer: aim('/answers', 'late'),
  doubleUndo: aim('/undos', 'double'),
  reset: (_, { link }) => link.cut(),
  offline(stage, device, dice) {
    device.setOnline(false);
    forAWhile(stage, dice, () => device.setOnline(true));
  },
  pocket(stage, device, dice) {
    device.setHidden(true);
    forAWhile(stage, dice, () => device.setHidden(false));
  },
  killDevice: (_, device) => device.process.kill(),
  killDeviceAtAWrite: (stage, device, dice) => doom(stage, device, dice),
  fillDeviceDisk: (stage, device, dice) => fillDisk(stage, device, dice),
  moveDeviceClock: (_, device, dice) =>
    void (device.skew += dice.span(1000, 40 * DAY_MS) * dice.pick([-1, 1])!),
  killGateway: ({ gateway }) => gateway.process.kill(),
  killGatewayAtAWrite: (stage, _, dice) => doom(stage, stage.gateway, dice),
  fillGatewayDisk: (stage, _, dice) => fillDisk(stage, stage.gateway, dice),
  moveGatewayClock: ({ gateway }, _, dice) =>
    void (gateway.skew += dice.span(1000, 2 * DAY_MS) * dice.pick([-1, 1])!),
  /** It takes a backup the first time, and restores that the next. */
  backUpOrRestore(stage) {
    const { gateway, chats } = stage;
    if (stage.hasBackup) {
      for (const chat of chats) chat.rollbacks++;
      gateway.restore();
      stage.hasBackup = false;
    } else if (gateway.services) {
      gateway.backUp();
      stage.hasBackup = true;
    }
  },
};
