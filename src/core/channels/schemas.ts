import * as z from 'zod/mini'
import { MAX_NAME } from '../config.ts'
import { limited, relayList } from '../contacts/schemas.ts'
import { chunkFields, count, hex, maskOfParts, reader } from '../courier/schemas.ts'
import { EXTENSION_KIND } from '../courier/wire.ts'
import { fold } from '../text.ts'
import { MAX_ROLES, UNNAMED } from './members.ts'
import { MAX_LABEL, usableLabel } from './names.ts'
import { MAX_LISTED } from './roster.ts'
import { GAP_WINDOW, MAX_NAMED, MAX_REFUSED } from './wire.ts'

const shortIds = z.array(hex(16)).check(z.maxLength(MAX_NAMED))
const roles = z.pipe(
  z.array(limited(MAX_LABEL)).check(z.maxLength(MAX_ROLES)),
  z.transform((texts: string[]) => texts.flatMap((text) => usableLabel(text) ?? []).map(fold)),
)
const name = (fallback: string) =>
  z.pipe(
    limited(MAX_NAME),
    z.transform((text: string) => usableLabel(text) ?? fallback),
  )
const standing = { name: name(UNNAMED), since: count, at: count, roles, relays: z.catch(relayList, []) }

export const readChannelWire = reader(
  EXTENSION_KIND,
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('roster'),
      id: hex(32),
      name: name('channel'),
      version: count,
      closedAt: z.nullable(count),
      members: z
        .array(
          z.object({
            pubkey: hex(64),
            state: z.enum(['invited', 'joined', 'left']),
            ...standing,
          }),
        )
        .check(z.maxLength(MAX_LISTED)),
    }),
    z.object({
      type: z.literal('member'),
      id: hex(32),
      creator: hex(64),
      state: z.enum(['joined', 'left']),
      ...standing,
    }),
    z.object({ type: z.literal('membership'), id: hex(32), pubkey: hex(64), version: count, admitted: z.boolean() }),
    z.object({ type: z.literal('returned'), stream: hex(16), next: count }),
    z.object({ type: z.literal('fetched'), id: hex(64), kept: z.boolean() }),

    z.object({ type: z.literal('chunk'), of: z.optional(hex(16)), ...chunkFields }),
    z.object({
      type: z.literal('sync'),
      awaited: z.optional(z.array(z.tuple([count, hex(16)])).check(z.maxLength(GAP_WINDOW))),
    }),
    z.object({
      type: z.literal('ack'),
      stream: hex(16),
      first: count,
      last: count,
      refused: z.array(count).check(z.maxLength(MAX_REFUSED)),
      ids: z.optional(z.object({ kept: shortIds, refused: shortIds })),
    }),
    z.object({
      type: z.literal('gaps'),
      stream: hex(16),
      next: count,
      last: count,
      have: z.record(z.string(), maskOfParts),
    }),
  ]),
)

export type ChannelWire<Type> = Extract<NonNullable<ReturnType<typeof readChannelWire>>, { type: Type }>
