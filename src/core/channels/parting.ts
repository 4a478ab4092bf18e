import { withdrawAll } from '../courier/outbox.ts'
import type { Home } from '../home.ts'
import type { Transaction } from '../store/store.ts'
import { expelMember } from './admissions.ts'
import { selectChannels } from './channels.ts'
import { stopSending } from './deliveries.ts'
import { depart } from './membership.ts'
import { stopHearing, stopTelling } from './roster.ts'

/**
 * Shuts a key out of every channel, until it is a peer again. They are out of my channels and I am out of theirs. In a
 * third person's we both stay members, but nothing passes between us.
 */
export async function partWith(tx: Transaction, home: Home, pubkey: string): Promise<void> {
  await tx.run('INSERT OR IGNORE INTO shut_out VALUES (?)', pubkey)
  await withdrawAll(tx, 'offer', pubkey)
  const where = 'c.peer = ?1 OR creator = ?1 OR c.id IN (SELECT channel FROM members WHERE pubkey = ?1)'
  for (const channel of await selectChannels(tx, where, pubkey)) {
    const hasEnded = channel.state === 'left' || channel.state === 'kicked'
    if (channel.creator === pubkey && hasEnded) await stopSending(tx, channel.id, pubkey)
    else await stopTelling(tx, channel.id, pubkey)
    await stopHearing(tx, channel.id, pubkey)
    if (channel.creator === home.keys.pubkey) await expelMember(tx, home, channel.id, pubkey)
    if (channel.creator === pubkey && !hasEnded) await depart(tx, home, channel)
  }
}
