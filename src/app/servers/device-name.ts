import { Capacitor } from '@capacitor/core';

/** The first match wins, since each browser also claims to be those after it. */
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  Mac: /Mac/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

interface ClientHints {
  getHighEntropyValues(hints: ['model']): Promise<{ model?: string }>;
}

/** A name by which the user can tell this device from their others, such as "Chrome on Pixel 8". */
export async function deviceName(): Promise<string> {
  const { userAgent, userAgentData } = navigator as Navigator & { userAgentData?: ClientHints };
  const among = (names: Record<string, RegExp>): string | undefined =>
    Object.entries(names).find(([, pattern]) => pattern.test(userAgent))?.[0];
  const { model } =
    (await userAgentData?.getHighEntropyValues(['model']).catch(() => undefined)) ?? {};
  const program = (!Capacitor.isNativePlatform() && among(BROWSERS)) || 'Holdfast';
  const machine = model || among(SYSTEMS);
  return machine ? $localize`${program}:program: on ${machine}:machine:` : program;
}
