// The real code between two throwaway homes, over an embedded relay on loopback.
import { cp, mkdtemp, rm } from 'node:fs/promises'
import { join, parse } from 'node:path'
import { startCourier } from './bridge.ts'
import { CAPABILITIES } from './contacts/accepts.ts'
import { connect, requestKey } from './contacts/connect.ts'
import { getContact } from './contacts/contacts.ts'
import { setUp, whoami } from './contacts/profile.ts'
import { approve, receiveRequest } from './contacts/requests.ts'
import { withdraw } from './courier/outbox.ts'
import { prove } from './doctor/prove.ts'
import { createFence } from './fence/fence.ts'
import type { Scope } from './fence/types.ts'
import { Home, homeDir } from './home.ts'
import { packagePath } from './package.ts'
import { shareableTemp } from './platform.ts'
import { startRelay } from './relays/server/server.ts'
import { responderDuty, responderWork } from './responder/responder.ts'
import { saveEngineSettings } from './responder/settings.ts'
import { chooseFolders, DEFAULT_SCOPE, rememberProfile, saveScope, surroundings } from './scopes/scopes.ts'
import { ask } from './tickets/asking.ts'

export interface DemoOptions {
  /** By default, this package's own docs. */
  readonly folder?: string
  readonly engine?: string
  /** Words a question about one of the folder's files, or about the folder if it is empty. */
  askAbout(name?: string): string
}

export interface Demo {
  /** Called `backend`. */
  readonly owner: Home
  /** Called `mobile`. Its courier is running. */
  readonly visitor: Home
  readonly relay: string
  readonly scope: Scope
  /** One that the folder can answer. */
  readonly question: string
  /** Runs a home's responder until the demo closes. */
  answerFor(home: Home): void
  /** Runs first when the demo closes. */
  defer(cleanup: () => unknown): void
  close(): Promise<void>
}

const ABOUT_OUR_DOCS = 'What can a relay see of my messages?'

export async function openDemo({ folder, engine = 'excerpts', askAbout }: DemoOptions): Promise<Demo> {
  const root = await mkdtemp(join(shareableTemp(), 'agentbridge-demo-'))
  const cleanups: (() => unknown)[] = [() => rm(root, { recursive: true, force: true, maxRetries: 3 })]
  const defer = (cleanup: () => unknown): void => void cleanups.unshift(cleanup)
  const close = async (): Promise<void> => {
    for (const cleanup of cleanups.splice(0)) await cleanup()
  }
  try {
    const relay = await startRelay({ file: join(root, 'relay.db') })
    defer(relay.close)
    const open = async (name: string): Promise<Home> => {
      const home = await Home.open(join(root, name), { ...process.env, AGENTBRIDGE_RELAYS: relay.url })
      defer(() => home.close())
      await setUp(home, { name })
      await saveEngineSettings(home, { engine })
      // The user's real home stays closed here too.
      await home.store.transaction((tx) => rememberProfile(tx, homeDir()))
      return home
    }
    const [owner, visitor] = [await open('backend'), await open('mobile')]
    // The package itself may lie in the vault, as it does under Windows' AppData.
    const docs = join(root, 'docs')
    if (folder === undefined) await cp(packagePath('docs'), docs, { recursive: true })
    const { scope } = await chooseFolders(owner, { name: DEFAULT_SCOPE, folders: [folder ?? docs] })
    for (const { store } of [owner, visitor]) await store.transaction((tx) => saveScope(tx, scope))
    defer(startCourier(visitor).stop)
    const answerFor = (home: Home): void =>
      defer(responderDuty.standBy(home.store, responderWork(home, { prove })).stop)
    const question = folder ? askAbout(await firstName(owner, scope)) : ABOUT_OUR_DOCS
    return { owner, visitor, relay: relay.url, scope, question, answerFor, defer, close }
  } catch (error) {
    await close()
    throw error
  }
}

/** For the dashboard, which plays the owner: they may already ask the visitor, who asks to be let in and then asks. */
export async function openLiveDemo(options: DemoOptions): Promise<{ home: Home; close(): Promise<void> }> {
  const demo = await openDemo(options)
  const { owner, visitor } = demo
  await acquaint(owner, visitor)
  demo.answerFor(visitor)
  await connect(visitor, (await whoami(owner)).link, { note: demo.question })
  const closing = new AbortController()
  const approved = async (): Promise<boolean> =>
    (await getContact(visitor.store, owner.keys.pubkey))?.iAsk === 'approved'
  const asking = visitor.store
    .until(approved, { signal: closing.signal })
    .then((yes) => yes && ask(visitor, owner.keys.pubkey, demo.question))
  demo.defer(() => {
    closing.abort()
    return asking
  })
  return { home: owner, close: demo.close }
}

/** Hands a request over directly, so that the newcomer waits for one proof of work and not two. */
async function acquaint(asker: Home, answerer: Home): Promise<void> {
  const { pubkey, myRequestId } = await connect(asker, (await whoami(answerer)).link, {
    as: (await whoami(answerer)).name,
  })
  await asker.store.transaction((tx) => withdraw(tx, requestKey(pubkey)))
  const request = {
    ...(await whoami(asker)),
    requestId: myRequestId ?? '',
    note: '',
    accepts: CAPABILITIES,
    writtenAt: Date.now(),
  }
  await answerer.store.transaction((tx) => receiveRequest(tx, answerer, request))
  await approve(answerer, request.pubkey)
}

async function firstName(home: Home, scope: Scope): Promise<string | undefined> {
  const { entries } = await createFence(async () => scope, await surroundings(home)).list({})
  const first =
    entries.find(({ name }) => /^readme/i.test(name)) ?? entries.find(({ kind }) => kind === 'file') ?? entries[0]
  return first && parse(first.name).name
}
