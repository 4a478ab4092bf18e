import { awaitTried, type OutboxKey } from '../core/api/delivery.ts'
import { homeWords } from '../i18n/homes.ts'
import type { Cli } from './cli.ts'
import { goOnline } from './network.ts'

/** The restriction holds here already, so one failed try is enough: the notes then wait in the outbox. */
export async function sendNotes(cli: Cli, notes: readonly OutboxKey[]): Promise<void> {
  if (cli.options.offline || (await awaitTried(await goOnline(cli), notes))) return
  const [message, hint] = homeWords().noteUnsent
  cli.warn({ code: 'note_unsent', message, hint }, `${message}\n${hint}`)
}
