// Takes the courier's own messages, which wire.ts lists.
import * as z from 'zod/mini'
import type { Home } from '../home.ts'
import { parseJson } from '../text.ts'
import { excuseDates } from './clock.ts'
import { dispatch, releaseDatedAhead } from './dispatch.ts'
import type { Directory, Handler } from './handler.ts'
import { acknowledge, receiveNoted } from './notices.ts'
import { MAX_CHUNKS } from './packing.ts'
import { forgetOldParts, MAX_CHUNK_TEXT, receiveChunk, receiveMissing } from './parcels.ts'
import { COURIER_KIND } from './wire.ts'

const id = z.string().check(z.regex(/^[0-9a-f]{64}$/))
const schema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('noted'), id }),
  z.object({
    type: z.literal('piece'),
    of: id,
    part: z.int().check(z.positive(), z.lte(MAX_CHUNKS)),
    data: z.string().check(z.maxLength(MAX_CHUNK_TEXT)),
  }),
  z.object({ type: z.literal('missing'), of: id, have: z.string().check(z.regex(/^[0-9a-f]{1,150}$/)) }),
  z.object({ type: z.literal('clock'), until: z.int().check(z.nonnegative()) }),
])

export function courierHandler(home: Home, features: readonly Handler[], directory: Directory): Handler {
  return {
    async receive(tx, incoming) {
      const { sender, rumor } = incoming
      const message = rumor.kind === COURIER_KIND ? schema.safeParse(parseJson(rumor.content)).data : undefined
      if (!message) return false
      if (message.type === 'noted') return receiveNoted(tx, features, sender, message.id)
      if (message.type === 'missing') return receiveMissing(tx, sender, message.of, message.have)
      // Nothing of a stranger's is kept.
      if (!(await directory(tx, sender))) return false
      if (message.type === 'clock') {
        await excuseDates(tx, sender, message.until)
        await releaseDatedAhead(tx, sender, message.until)
        return acknowledge(tx, home.keys, incoming, 'clock')
      }
      const header = await receiveChunk(tx, home.keys, sender, message)
      if (header) await dispatch(tx, features, header)
      return true
    },
    tidy: forgetOldParts,
  }
}
