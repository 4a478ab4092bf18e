// Four people who all ask one another, each on three of the five relays.

import { approve } from '../../src/core/api/contacts.ts'
import { setConfig } from '../../src/core/config.ts'
import { connect } from '../../src/core/contacts/connect.ts'
import { getContact, updateContact } from '../../src/core/contacts/contacts.ts'
import { whoami } from '../../src/core/contacts/profile.ts'
import { ticketRumor } from '../../src/core/contacts/wire.ts'
import { saveEngineSettings } from '../../src/core/responder/settings.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { folder } from '../support/files.ts'
import { introduce, person, receive } from '../support/people.ts'
import { Machine } from './machine.ts'

export interface Pair {
  readonly asker: Machine
  readonly answerer: Machine
}

export const LOCKERS = ['amber', 'birch', 'coral', 'delta', 'ember', 'flint', 'grove', 'hazel']

/** Only this asker's scope, on this answerer's machine, holds it. */
export const codeFor = ({ asker, answerer }: Pair, locker: string) => `${answerer.name}-${asker.name}-${locker}`

export async function gather(urls: string[], calm: AbortSignal) {
  const people: Machine[] = []
  for (const [index, name] of ['ana', 'bruno', 'carla', 'dario'].entries()) {
    const home = await person(name, ...[0, 1, 2].map((step) => urls[(index + step) % urls.length]))
    await saveEngineSettings(home, { engine: 'excerpts' })
    for (const quota of ['questions-open', 'questions-daily']) await setConfig(home.store, quota, '100000')
    people.push(new Machine(name, home, calm))
  }
  const pairs = people.flatMap((asker) =>
    people.filter((each) => each !== asker).map((answerer) => ({ asker, answerer })),
  )
  for (const pair of pairs) {
    const { asker, answerer } = pair
    const files = LOCKERS.map((locker) => [
      `${locker}.md`,
      `The ${locker} locker opens with ${codeFor(pair, locker)}.\n`,
    ])
    const scope = { name: asker.name, folders: [folder(Object.fromEntries(files))], personal: false, exclude: [] }
    await answerer.home.store.transaction((tx) => saveScope(tx, scope))
    await introduce(asker.home, answerer.home, { scope: asker.name })
    const trustedRelays = await answerer.home.relays()
    await asker.home.store.transaction((tx) => updateContact(tx, answerer.home.keys.pubkey, { trustedRelays }))
  }
  return { people, pairs }
}

/** A new request and approval. They are handed over directly, since a request on a relay costs 22 bits. */
export async function readmit({ asker, answerer }: Pair) {
  const [mine, theirs] = await Promise.all([whoami(asker.home), whoami(answerer.home)])
  if ((await getContact(asker.home.store, theirs.pubkey))?.iAsk !== 'revoked') return false
  const { myRequestId: requestId } = await connect(asker.home, theirs.link)
  const request = { type: 'connect_request', requestId, name: mine.name, note: '', relays: mine.relays }
  await receive(answerer.home, ticketRumor(asker.home.keys, request))
  const { generation } = await approve(answerer.home, mine.pubkey, { scope: asker.name })
  const approval = { type: 'connect_approved', requestId, generation, name: theirs.name, relays: theirs.relays }
  await receive(asker.home, ticketRumor(answerer.home.keys, approval))
  return true
}
