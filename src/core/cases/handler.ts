import * as z from 'zod/mini'
import type { Listeners } from '../channels/listeners.ts'
import { hex } from '../courier/schemas.ts'
import { fold, oneLine, parseJson } from '../text.ts'
import { CASE_NAME, MAX_CASE, MAX_NOTE, tidyCase } from './text.ts'
import { addVersion } from './versions.ts'

/** More than a channel's members, since those who left still count. */
const MAX_AUTHORS = 100

/** How many versions one author can have with one count. Each restore may add one. */
const MAX_TWINS = 1000

const text = (fits: (text: string) => boolean) => z.string().check(z.refine(fits))
const remark = z.string().check(z.maxLength(MAX_NOTE), z.overwrite(oneLine))

const author = hex(64)
const tagsOfCount = z.array(hex(12)).check(z.maxLength(MAX_TWINS))

const schema = z.object({
  type: z.literal('case'),
  name: text((name) => CASE_NAME.test(name) && name === fold(name).normalize()),
  parents: z
    .record(author, z.int().check(z.gte(1), z.lte(2 ** 40)))
    .check(z.refine((parents) => Object.keys(parents).length <= MAX_AUTHORS)),
  tags: z.optional(z.record(author, z.record(z.string().check(z.regex(/^[1-9]\d{0,12}$/)), tagsOfCount))),
  note: remark,
  ask: remark,
  to: z.nullable(remark),
  text: text((whole) => Buffer.byteLength(whole) <= MAX_CASE).check(z.overwrite(tidyCase)),
})

/** It only stores the version. Merging waits for a reader, so no version can hold up the courier. */
export const caseListeners: Listeners = {
  async onPayload(tx, { channel, sender, from, payload }) {
    const value = parseJson(payload) as { type?: unknown } | null | undefined
    if (value?.type !== 'case') return
    // Throwing tells its author that it was not kept.
    const { name, parents: counts, tags = {}, ...version } = schema.parse(value)
    await addVersion(tx, channel.id, name, { ...version, parents: { counts, tags }, author: sender, from })
  },
}
