import { z } from 'zod';
import { DEVICE_NAME_CHARS } from '../../src/protocol/device-api.ts';
import { LIMITS } from '../../src/protocol/task-api.ts';
import { titleOf } from '../../src/protocol/title.ts';

/** An id that a client chose. */
export const Id = z
  .string()
  .regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, 'must be 1 to 200 printable characters');

/** A path on the gateway's machine. */
export const Path = z.string().min(1).max(4096);

export const AttachmentIds = z.array(Id).max(LIMITS.attachmentsPerMessage);

/** The chosen option of each of an agent's settings. */
export const Settings = z
  .record(Id, z.string().max(1000))
  .refine((settings) => Object.keys(settings).length <= 50, 'must hold at most 50 settings');

/** A field that may be absent or null. */
export function optional<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** A device's name, on one line and with nothing that a terminal would obey. */
export const DeviceName = z
  .string()
  .transform((name) => titleOf(name.replace(/[\p{Cs}\p{Bidi_Control}]/gu, ''), DEVICE_NAME_CHARS));
