import * as z from 'zod/mini';

/** An optional field that is read as absent when it is invalid, since many servers send `null`. */
export function lenient<T>(
  schema: z.ZodMiniType<T>,
): z.ZodMiniOptional<z.ZodMiniType<T | undefined>> {
  return z.optional(z.catch(z.optional(schema), undefined));
}

/** A value to show as text. A string stays as it is, and anything else becomes JSON. */
export const shown = z.pipe(
  z.unknown(),
  z.transform((value) =>
    typeof value === 'string' || value == null
      ? (value ?? undefined)
      : JSON.stringify(value, null, 2),
  ),
);

/** A list without the items that do not fit, so that one odd item does not hide the rest. */
export function listOf<T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> {
  return z.pipe(
    z.array(z.unknown()),
    z.transform((values) =>
      values.flatMap((value) => {
        const result = item.safeParse(value);
        return result.success ? [result.data] : [];
      }),
    ),
  );
}

/** Reads JSON text as `schema`. Undefined when it is not JSON or does not fit. */
export function decodeJson<T>(schema: z.ZodMiniType<T>, json: string): T | undefined {
  try {
    return schema.safeParse(JSON.parse(json)).data;
  } catch {
    return undefined;
  }
}
