// Takes the courier's own messages, which wire.ts lists.

import * as z from 'zod/mini'
import type { Home } from '../home.ts'
import { excuseDates } from './clock.ts'
import { dispatch, releaseDatedAhead } from './dispatch.ts'
import type { Directory, Handler } from './handler.ts'
import { acknowledge, receiveNoted } from './notices.ts'
import { forgetOldParts, receiveChunk, receiveMissing } from './parcels.ts'
import { chunkFields, count, hex, maskOfParts, reader } from './schemas.ts'
import { EXTENSION_KIND } from './wire.ts'

const readMessage = reader(
  EXTENSION_KIND,
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('noted'), id: hex(64) }),
    z.object({ type: z.literal('piece'), of: hex(64), ...chunkFields }),
    z.object({ type: z.literal('missing'), of: hex(64), have: maskOfParts }),
    z.object({ type: z.literal('clock'), until: count }),
  ]),
)

export function courierHandler(home: Home, features: readonly Handler[], directory: Directory): Handler {
  return {
    async receive(tx, incoming) {
      const { sender, rumor } = incoming
      const message = readMessage(rumor)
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
