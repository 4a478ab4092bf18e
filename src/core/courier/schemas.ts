// What the schemas of every feature's messages are made of.
import * as z from 'zod/mini'
import type { Rumor } from '../crypto/event.ts'
import { parseJson } from '../text.ts'
import { CHUNK_BYTES, MAX_CHUNKS } from './packing.ts'

export const count = z.int().check(z.nonnegative())

export function hex(digits: number): z.ZodMiniString<string> {
  return z.string().check(z.regex(new RegExp(`^[0-9a-f]{${digits}}$`)))
}

/** A chunk as `chunkOf` writes it, with its place. */
export const chunkFields = {
  part: z.int().check(z.positive(), z.lte(MAX_CHUNKS)),
  data: z.string().check(z.maxLength(Math.ceil(CHUNK_BYTES / 3) * 4)),
}

/** As `partsMask` writes it. */
export const maskOfParts = z.string().check(z.regex(/^[0-9a-f]{1,150}$/))

/** Reads a rumor's JSON content if it is of this kind and fits the schema. */
export function reader<Schema extends z.ZodMiniType>(
  kind: number,
  schema: Schema,
): (rumor: Rumor) => z.output<Schema> | undefined {
  return (rumor) => (rumor.kind === kind ? schema.safeParse(parseJson(rumor.content)).data : undefined)
}
