import { answerByHand, CONFIDENCES, findTicket, type OwnersWord, ticketKey } from '../../core/api/tickets.ts'
import { oneOf } from '../../core/text.ts'
import type { Cli } from '../cli.ts'
import { catchingUpOn, deliver } from '../network.ts'
import { showTicket } from './show.ts'

type AnswerFlags = Omit<OwnersWord, 'confidence'> & { readonly confidence?: string }

export async function answer(cli: Cli, flags: AnswerFlags, id: string, typed?: string): Promise<void> {
  const confidence = flags.confidence === undefined ? undefined : oneOf('--confidence', flags.confidence, CONFIDENCES)
  const text = typed && (await cli.text(typed))
  const ticket = await catchingUpOn(cli, ['unknown_ticket'], (home) =>
    answerByHand(home, id, { ...flags, confidence, text }),
  )
  await deliver(cli, ticketKey('outcome', ticket))
  await showTicket(cli, await findTicket(await cli.home(), ticket.id))
}
