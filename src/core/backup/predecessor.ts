// Moving from AgentBridge 0.4. Its askers believe that they are approved and send no new request, so without their
// permissions their questions would get no reply.
import { existsSync } from 'node:fs'
import { config, MAX_NAME, parseName } from '../config.ts'
import { getContact, saveContact, shortKey } from '../contacts/contacts.ts'
import { reconsiderStrangers } from '../courier/seen.ts'
import { type Home, savedRelays } from '../home.ts'
import { DEFAULT_SCOPE, listScopes } from '../scopes/scopes.ts'
import { setting } from '../store/settings.ts'
import type { Reader, Transaction } from '../store/store.ts'
import { clip, fold, oneLine } from '../text.ts'
import { type FormerPermission, type FormerState, predecessorFile, readPredecessor } from './predecessor-file.ts'

export interface ImportOffer extends FormerState {
  /** Who may then ask me, and whom I may ask, as `name (id)`. */
  readonly askers: readonly string[]
  readonly answerers: readonly string[]
}

const wasOffered = setting('predecessor-offered', false)

/** With a folder shared, an import would let people read it who were never approved for it. */
async function isOpenToImport(db: Reader): Promise<boolean> {
  return !(await wasOffered.read(db)) && (await listScopes(db)).length === 0
}

/** What our own store says of a key is newer than anything in that file. */
async function ofUnknownKeys(db: Reader, permissions: readonly FormerPermission[]): Promise<FormerPermission[]> {
  const unknown: FormerPermission[] = []
  for (const permission of permissions) {
    const { pubkey } = permission
    const isKnown = (await getContact(db, pubkey)) ?? (await db.get('SELECT 1 FROM requests WHERE pubkey = ?', pubkey))
    if (!isKnown) unknown.push(permission)
  }
  return unknown
}

/** Undefined unless there is a 0.4 database here that may be imported and has not been offered. */
export async function offerImport(home: Home): Promise<ImportOffer | undefined> {
  if (!home.hasIdentity || !existsSync(predecessorFile(home.dir)) || !(await isOpenToImport(home.store)))
    return undefined
  const former = await readPredecessor(home.dir)
  const permissions = await ofUnknownKeys(home.store, former.permissions)
  const approved = (direction: FormerPermission['direction']): string[] =>
    permissions
      .filter((each) => each.direction === direction && each.state === 'approved')
      .map(({ name, pubkey }) => `${clip(oneLine(name), MAX_NAME)} (${shortKey(pubkey)})`.trim())
  return { ...former, permissions, askers: approved('inbound'), answerers: approved('outbound') }
}

/** Either way, it is not offered again. A name or relays that were chosen here stay. */
export function answerImportOffer(home: Home, offer: ImportOffer, yes: boolean): Promise<void> {
  return home.store.transaction(async (tx) => {
    const imports = yes && (await isOpenToImport(tx))
    await wasOffered.write(tx, true)
    if (!imports) return
    const name = clip(oneLine(offer.name ?? ''), MAX_NAME)
    if (fold(name) && !(await config.name.isSaved(tx))) await config.name.write(tx, parseName(name))
    if (offer.relays.length > 0 && !(await savedRelays.isSaved(tx))) await savedRelays.write(tx, offer.relays)
    for (const permission of await ofUnknownKeys(tx, offer.permissions)) await importPermission(tx, permission)
    // Their questions may be waiting on the relays.
    await reconsiderStrangers(tx)
  })
}

async function importPermission(tx: Transaction, permission: FormerPermission): Promise<void> {
  const { pubkey, direction, state, generation, name } = permission
  const known = (await getContact(tx, pubkey))?.relays ?? []
  const relays = [...new Set([...known, ...permission.relays])]
  const changes =
    direction === 'inbound'
      ? { asksMe: state, generation, scope: DEFAULT_SCOPE }
      : { iAsk: state, theirGeneration: generation }
  await saveContact(tx, pubkey, { claimed: name }, { relays, ...changes })
}
