import * as z from 'zod/mini';
import { lenient, listOf } from './lenient.ts';

export const DEVICE_NAME_CHARS = 64;

/** One entry of `GET /devices`. */
export const PairedDevice = z.object({
  id: z.string(),
  /** Empty until the device has given one. */
  name: z.catch(z.string(), ''),
  created_at: z.number(),
  last_used_at: lenient(z.number()),
  /** It is the one that asks. */
  current: z.catch(z.boolean(), false),
});
export type PairedDevice = z.infer<typeof PairedDevice>;

/** `POST /pairing-codes`: what another of the user's devices needs in order to pair. */
export const Invitation = z.object({
  code: z.string(),
  expires_in: z.number(),
  /** The base URLs at which another device can reach the server, the likeliest first. */
  addresses: listOf(z.string()),
});
export type Invitation = z.infer<typeof Invitation>;
