import {
  type ConnectOptions,
  findContact,
  connect as request,
  requestKey,
  shortKey,
  viewContact,
  whoami,
} from '../../core/api/contacts.ts'
import { deliveryProgress, type OutboxKey } from '../../core/api/delivery.ts'
import { type Home, waitUntil } from '../../core/api/home.ts'
import { findScope } from '../../core/api/scopes.ts'
import { SECOND } from '../../core/time.ts'
import { contactWords } from '../../i18n/contacts.ts'
import { deliveryWords } from '../../i18n/delivery.ts'
import type { Cli } from '../cli.ts'
import { deliver, goOnline, reportUnsent } from '../network.ts'

/** A link that was wrapped over lines and pasted without quotes arrives in pieces, and so does a name with spaces. */
export async function connect(cli: Cli, options: ConnectOptions & { code?: string }, pieces: string[]): Promise<void> {
  if (options.code !== undefined)
    return (await import('../peers/pair.ts')).join(cli, { ...options, relay: pieces.join('') }, [options.code])
  const linkOrName = await cli.text(pieces.join(' '))
  const home = await cli.home()
  const words = contactWords()
  const contact = await request(home, linkOrName, { ...options, note: await cli.text(options.note ?? '') })
  if (contact.myRequestId === null)
    return cli.print({ ...viewContact(contact), sent: false }, words.alreadyApproved(contact.name))

  if (contact.offer) cli.say(words.offered(contact.name, (await findScope(home, contact.offer.scope)).folders))
  const sent = await deliverRequest(cli, requestKey(contact.pubkey))
  const latest = await findContact(home, contact.pubkey)
  cli.print({ ...viewContact(latest), sent }, (sent ? words.requested : words.queued)(latest.name))
  if (latest.myRequestId === null) return
  cli.say(words.tellThem(shortKey((await whoami(home)).pubkey)))
  if (latest.name === shortKey(latest.pubkey)) cli.say(words.unnamed(latest.name))
}

/** Like `deliver`, for a row that must be mined first. */
export async function deliverRequest(cli: Cli, key: OutboxKey): Promise<boolean> {
  if (!cli.options.offline) await followMining(cli, await goOnline(cli), key)
  if (!cli.signal.aborted) return deliver(cli, key)
  reportUnsent(cli, null)
  return false
}

/** Follows the courier, in this process or another, until it has mined the request and tried the relays. */
async function followMining(cli: Cli, home: Home, key: OutboxKey): Promise<void> {
  const words = deliveryWords()
  cli.say(`   ${words.mining}`)
  let saidAt = Date.now()
  const hasBeenTried = async (): Promise<boolean> => {
    const row = await deliveryProgress(home, key)
    if (row?.tries && process.stderr.isTTY) cli.progress(`   ${words.mined(row.tries)}`)
    else if (row?.tries && Date.now() - saidAt > 3 * SECOND) {
      saidAt = Date.now()
      cli.say(`   ${words.mined(row.tries)}`)
    }
    return !row || row.sends > 0 || row.trouble !== null
  }
  await waitUntil(home, hasBeenTried, { signal: cli.signal })
}
