import { expect, test as base } from '../support/fixtures.ts';
import { Phone } from '../support/phone.ts';

/** The browser tests' chain, with the device rig in the browser's place. */
export const test = base.extend<{ newPhone: Phone; phone: Phone }>({
  async newPhone({ context }, use) {
    const errors: Error[] = [];
    context.on('weberror', (thrown) => errors.push(thrown.error()));
    await using phone = await Phone.start(context);
    await use(phone);
    await phone.host.audit();
    expect([...errors, ...phone.host.bugs]).toEqual([]);
  },

  async phone({ newPhone, gateway, network }, use) {
    await newPhone.pair(network.url, gateway.code);
    network.log.length = 0;
    await use(newPhone);
  },
});

/** Waits for the nth notification, and returns it. */
export async function notice(phone: Phone, count = 1): Promise<any> {
  await expect.poll(() => phone.host.notices.length).toBeGreaterThanOrEqual(count);
  return phone.host.notices[count - 1];
}

/** Waits until a notification that has these fields is showing, and returns it. */
export async function showing(phone: Phone, fields: object): Promise<any> {
  const matches = expect.objectContaining(fields as Record<string, unknown>);
  const find = () => [...phone.host.shade.values()].find((each) => matches.asymmetricMatch(each));
  await expect.poll(find, JSON.stringify(fields)).toBeDefined();
  return find();
}

/** Waits until neither the service nor its wake lock is left. */
export async function expectAtRest({ host }: Phone): Promise<void> {
  await expect.poll(() => [host.service, host.wakeLock]).toEqual([undefined, false]);
}

export { expect };
