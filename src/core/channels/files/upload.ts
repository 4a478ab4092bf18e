// Sends one file by magic-wormhole. Both sides must be there, so it is logged only once the transfer has ended.

import { statSync } from 'node:fs'
import { enqueue, withdraw } from '../../courier/outbox.ts'
import { createRumor, type Rumor } from '../../crypto/event.ts'
import { BridgeError, type NoDetails } from '../../errors.ts'
import type { Home } from '../../home.ts'
import { findPrograms } from '../../programs.ts'
import type { Reader } from '../../store/store.ts'
import { SECOND } from '../../time.ts'
import { openChannel, peerOf } from '../channels.ts'
import { type Composed, compose, type MessageDraft } from '../compose.ts'
import { type Recipient, recipientsOf } from '../members.ts'
import type { Message } from '../messages.ts'
import { randomId } from '../names.ts'
import { record } from '../post.ts'
import { messageTags } from '../sending.ts'
import { CHAT_KIND } from '../wire.ts'
import { OFFER_LIFETIME, offerText, wasKept } from './offers.ts'
import { isBehindProxy, wormholeEnvironment } from './servers.ts'
import { Staged, type StagedFile, sha256Of } from './shelf.ts'
import { runWormhole } from './wormhole.ts'

declare module '../../errors.ts' {
  interface ErrorDetails {
    file_refused: { name: string }
    not_fetched: { name: string; seconds: number }
    wormhole_past_proxy: NoDetails
  }
}

export interface Upload {
  readonly signal: AbortSignal
  /** From 0 to 1; undefined while the other side has yet to begin. */
  onProgress(done: number | undefined): void
}

/** Before anything is sent, so that a text does not announce a file which cannot follow. */
export async function checkWormhole(home: Home): Promise<void> {
  if (await isBehindProxy(home)) throw new BridgeError('wormhole_past_proxy', {})
  if (findPrograms('wormhole', home.env).length === 0) throw new BridgeError('no_wormhole', {})
}

/** To a peer's direct channel. It is logged as `sent`, and becomes `delivered` when they say that they have it. */
export async function upload(
  home: Home,
  name: string,
  draft: MessageDraft,
  file: StagedFile,
  transfer: Upload,
): Promise<Message> {
  const { store, keys } = home
  const { composed, recipients } = await store.transaction(async (tx) => {
    const channel = await openChannel(tx, name)
    return {
      composed: await compose(tx, home, channel, draft),
      recipients: await recipientsOf(tx, channel, keys.pubkey),
    }
  })
  const staged = new Staged(home.dir)
  try {
    staged.move(file)
    const id = composed.stays ? randomId(32) : await send(home, composed, recipients[0] as Recipient, staged, transfer)
    return await store.transaction(async (tx) => {
      const state = composed.stays ? 'local' : await stateOfUpload(tx, id)
      await tx.run('DELETE FROM uploads WHERE id = ?', id)
      return record(tx, { ...composed, id, state, files: staged.shelve(id) })
    })
  } finally {
    staged.discard()
  }
}

async function stateOfUpload(db: Reader, id: string): Promise<Message['state']> {
  const kept = await wasKept(db, id)
  if (kept === undefined) return 'sent'
  return kept ? 'delivered' : 'lost'
}

/** Gives the id of the offer. */
async function send(
  home: Home,
  composed: Composed,
  peer: Recipient,
  { folder, files }: Staged,
  { signal, onProgress }: Upload,
): Promise<string> {
  const { store, keys } = home
  const { name, path } = files[0] as StagedFile
  const described = { name, size: statSync(path).size, sha256: await sha256Of(path) }
  const env = await wormholeEnvironment(home)
  const key = { topic: 'offer', subject: folder, recipient: peer.pubkey }

  const patience = new AbortController()
  const timer = setTimeout(() => patience.abort(), OFFER_LIFETIME * SECOND)
  let offered: Promise<Rumor> | undefined
  const refusal = new AbortController()
  const checkStillWanted = async (): Promise<void> => {
    await peerOf(store, `@${peer.pubkey}`)
    const isRefused = offered && (await wasKept(store, (await offered).id)) === false
    if (isRefused) throw new BridgeError('file_refused', { name: peer.label })
  }
  const stopFollowing = store.follow(checkStillWanted, (error) => refusal.abort(error))

  const offer = async (code: string): Promise<Rumor> => {
    const tags = messageTags(composed, [peer], [])
    const rumor = createRumor(keys.pubkey, { kind: CHAT_KIND, tags, content: offerText({ ...described, code }) })
    await store.transaction(async (tx) => {
      await tx.run('INSERT INTO uploads (id, pubkey) VALUES (?, ?)', rumor.id, peer.pubkey)
      await enqueue(tx, { ...key, rumor, policy: 'once' })
    })
    return rumor
  }
  const onOutput = (said: string): undefined => {
    const code = /code is: (\S+)\s/.exec(said)?.[1]
    if (code && !offered) {
      offered = offer(code)
      offered.catch(() => patience.abort())
      onProgress(undefined)
    }
    const percent = [...said.matchAll(/(\d+)%\|/g)].at(-1)?.[1]
    if (percent === undefined) return
    timer.refresh()
    onProgress(Number(percent) / 100)
  }

  try {
    const stopped = AbortSignal.any([signal, patience.signal, refusal.signal])
    await runWormhole(['send', '--code-length', '4', name], { cwd: folder, env, signal: stopped, onOutput })
    const id = (await offered)?.id
    if (!id) throw new BridgeError('wormhole_failed', { cause: '' })
    return id
  } catch (error) {
    const id = (await offered)?.id
    await store.transaction((tx) => tx.run('DELETE FROM uploads WHERE id = ?', id))
    refusal.signal.throwIfAborted()
    if (patience.signal.aborted) throw new BridgeError('not_fetched', { name: peer.label, seconds: OFFER_LIFETIME })
    throw error
  } finally {
    clearTimeout(timer)
    await stopFollowing()
    await store.transaction((tx) => withdraw(tx, key))
  }
}
