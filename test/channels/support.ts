import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { findChannel, lookUpChannel } from '../../src/core/channels/channels.ts'
import { acceptInvitation, invite } from '../../src/core/channels/membership.ts'
import { readLog } from '../../src/core/channels/messages.ts'
import { type Posting, post } from '../../src/core/channels/post.ts'
import { createRumor } from '../../src/core/crypto/event.ts'
import { handlersFor } from '../../src/core/handlers.ts'
import { Home } from '../../src/core/home.ts'
import { folder } from '../support/files.ts'
import { befriend, carry, person } from '../support/people.ts'

export const say = (home: Home, channel: string, body: string, more: Partial<Posting> = {}) =>
  post(home, channel, { reader: '/project', body, ...more })

export async function logOf(home: Home, name: string) {
  const channel = await lookUpChannel(home.store, name)
  return channel ? readLog(home.store, channel.id) : []
}

/** The log without agentbridge's own notices. */
export const written = async (home: Home, name: string) => (await logOf(home, name)).filter(({ notice }) => !notice)
export const notices = async (home: Home, name: string) =>
  (await logOf(home, name)).flatMap(({ notice }) => notice ?? [])
export const bodies = async (home: Home, name: string) => (await written(home, name)).map(({ body }) => body)
export const states = async (home: Home, name: string) => (await written(home, name)).map(({ state }) => state)

/** Each entry in a few words, such as `gap 2` or `a (late)`. */
export const story = async (home: Home, name: string) =>
  (await logOf(home, name)).map(({ body, late, notice }) =>
    notice ? `${notice.kind} ${notice.count ?? notice.name}` : late ? `${body} (late)` : body,
  )

export const count = async (home: Home, from: string) => (await home.store.get(`SELECT count(*) AS n FROM ${from}`)).n

export async function pair(...relays: string[]) {
  const [ana, ben] = await Promise.all([person('ana', ...relays), person('ben', ...relays)])
  await befriend(ana, ben)
  return { ana, ben }
}

/** Carries everyone's outbox to everyone, until replies have had their replies. */
export async function settle(...homes: Home[]) {
  for (let round = 0; round < 3; round++) {
    for (const from of homes) for (const to of homes) if (from !== to) await carry(from, to)
  }
}

/** Ana's channel `work`, with Ben and Cy, who are her peers but not each other's. */
export async function trio() {
  const { ana, ben } = await pair()
  const cy = await person('cy')
  await befriend(ana, cy)
  for (const name of ['ben', 'cy']) await invite(ana, 'work', name, { reader: '/project', role: 'backend' })
  await settle(ana, ben, cy)
  await acceptInvitation(ben, 'work', { reader: '/project', role: 'mobile' })
  await acceptInvitation(cy, 'work', { reader: '/project', role: 'web' })
  await settle(ana, ben, cy)
  return { ana, ben, cy, work: await findChannel(ana.store, 'work') }
}

/** A rumor written by hand under a home's key. */
export const forged = (from: Home, content: string | object, tags: string[][] = [], created_at?: number) =>
  createRumor(from.keys.pubkey, {
    kind: typeof content === 'string' ? 14 : 8060,
    content: typeof content === 'string' ? content : JSON.stringify(content),
    tags,
    created_at,
  })

export const at = (to: Home, n: number, floor = 1, stream = '0'.repeat(16)) => [
  'at',
  to.keys.pubkey,
  stream,
  String(n),
  String(floor),
]

export async function tidy(home: Home) {
  const handlers = handlersFor(home)
  await home.store.transaction(async (tx) => {
    for (const handler of handlers) await handler.tidy?.(tx, Date.now())
  })
}

/** What the courier does every few seconds, once it has read the relays. */
export async function tick(home: Home) {
  for (const handler of handlersFor(home)) {
    if (await handler.isDue?.(home.store)) await home.store.transaction((tx) => handler.tick(tx))
  }
}

/** A copy of the home as it is now, to go on with as if it had been restored. */
export async function backUp(home: Home) {
  const dir = folder()
  cpSync(join(home.dir, 'identity.json'), join(dir, 'identity.json'))
  await home.store.get('VACUUM INTO ?', join(dir, 'state.db'))
  const copy = await Home.open(dir, home.env)
  onTestFinished(() => copy.close())
  return copy
}

export const typeOf = (rumor) => (rumor.kind === 14 ? 'chat' : JSON.parse(rumor.content).type)
