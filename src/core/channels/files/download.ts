// Fetches one offered file, and logs it or why it did not come.
import { chmodSync, existsSync, lstatSync, readdirSync, renameSync, statSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join } from 'node:path'
import type { Rumor } from '../../crypto/event.ts'
import { hasCode } from '../../errors.ts'
import type { Home } from '../../home.ts'
import { MINUTE, SECOND } from '../../time.ts'
import { diskUse, MAX_DISK, sourceOfRumor } from '../arrivals.ts'
import type { FileProblem } from '../messages.ts'
import { logOffered, OFFER_LIFETIME, type Offer, readOffer } from './offers.ts'
import { isBehindProxy, wormholeEnvironment } from './servers.ts'
import { discard, draftFolder, MAX_FILE, sha256Of, shelfOf, shelveDraft } from './shelf.ts'
import { runWormhole } from './wormhole.ts'

const STALL = MINUTE
/** A name of ours, so that nothing which the program prints is the sender's. */
const INCOMING = 'incoming'

export async function download(home: Home, rumor: Rumor, signal: AbortSignal): Promise<void> {
  const offer = readOffer(rumor) as Offer
  const path = join(shelfOf(home.dir, rumor.id), offer.name)
  const problem = existsSync(path) ? undefined : await fetchFile(home, rumor, offer, signal)
  await home.store.transaction(async (tx) => {
    const wanted = await tx.get('DELETE FROM offers WHERE id = ? RETURNING 1', rumor.id)
    const source = wanted ? await sourceOfRumor(tx, home, rumor) : undefined
    const { name, size } = offer
    if (source)
      await logOffered(tx, source, rumor, problem ? { name, size, path: null, problem } : { name, size, path })
    else discard(shelfOf(home.dir, rumor.id))
  })
}

async function fetchFile(
  home: Home,
  rumor: Rumor,
  offer: Offer,
  signal: AbortSignal,
): Promise<FileProblem | undefined> {
  if (await isBehindProxy(home)) return 'proxy'
  if (Date.now() > (rumor.created_at + OFFER_LIFETIME) * SECOND + MINUTE) return 'expired'
  if (offer.size > MAX_FILE || offer.size + (await diskUse(home.store, rumor.pubkey)) > MAX_DISK) return 'no_room'
  const draft = draftFolder(home.dir)
  try {
    const ended = await receive(home, rumor.id, offer, draft, signal)
    const file = join(draft, INCOMING)
    // The program can exit with an error after it has written the whole file, so check the file itself.
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return ended ?? 'failed'
    if (statSync(file).size !== offer.size || (await sha256Of(file)) !== offer.sha256) return 'damaged'
    chmodSync(file, 0o600)
    const handle = await open(file, 'r+')
    await handle.sync().finally(() => handle.close())
    renameSync(file, join(draft, offer.name))
    shelveDraft(home.dir, rumor.id, draft)
    return undefined
  } finally {
    discard(draft)
  }
}

async function receive(
  home: Home,
  id: string,
  offer: Offer,
  draft: string,
  signal: AbortSignal,
): Promise<FileProblem | undefined> {
  const env = await wormholeEnvironment(home)
  const guard = new AbortController()
  let progress = { bytes: 0, at: performance.now() }
  const watch = setInterval(() => {
    const sizes = readdirSync(draft).map((name) => statSync(join(draft, name), { throwIfNoEntry: false })?.size ?? 0)
    const bytes = Math.max(0, ...sizes)
    if (bytes > offer.size) guard.abort('damaged')
    if (performance.now() - progress.at > STALL) guard.abort('failed')
    if (bytes === progress.bytes) return
    progress = { bytes, at: performance.now() }
    home.store.transaction((tx) => tx.run('UPDATE offers SET received = ? WHERE id = ?', bytes, id)).catch(() => {})
  }, SECOND / 4)
  let answered = false
  // It would unpack a folder with no limit, so it must ask first.
  const onOutput = (said: string): string | undefined => {
    const kind = /Receiving (file|directory) \(/.exec(said)?.[1]
    if (answered || !kind) return undefined
    answered = true
    return kind === 'file' ? 'y\n' : 'n\n'
  }
  try {
    const args = ['receive', '--hide-progress', '--output-file', INCOMING, offer.code]
    await runWormhole(args, { cwd: draft, env, signal: AbortSignal.any([signal, guard.signal]), onOutput })
    return undefined
  } catch (error) {
    return hasCode(error, 'no_wormhole') ? 'no_wormhole' : (guard.signal.reason ?? 'failed')
  } finally {
    clearInterval(watch)
  }
}
