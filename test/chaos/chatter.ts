// Channel messages among the same people: direct, and in one channel that all share.
import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { lookUpChannel } from '../../src/core/channels/channels.ts'
import { acceptInvitation, invite } from '../../src/core/channels/membership.ts'
import { type Message, readLog } from '../../src/core/channels/messages.ts'
import { post } from '../../src/core/channels/post.ts'
import { befriend, carry } from '../support/people.ts'
import type { Pair } from './crowd.ts'
import { dice } from './dice.ts'
import type { Machine } from './machine.ts'

export const ROOM = 'room'

export async function openRoom([creator, ...others]: Machine[], pairs: Pair[]) {
  const exchange = async () => {
    for (const { asker, answerer } of [...pairs, ...pairs]) await carry(asker.home, answerer.home)
  }
  for (const { asker, answerer } of pairs) await befriend(asker.home, answerer.home)
  for (const { name } of others) await invite(creator.home, ROOM, name)
  await exchange()
  for (const { home } of others) await acceptInvitation(home, ROOM)
  await exchange()
}

/** A file of three chunks, which does not compress. */
const fileFor = (body: string) =>
  Buffer.concat(Array.from({ length: 800 }, (_, index) => hash('sha512', body + index, 'buffer')))

interface Posting {
  readonly from: Machine
  readonly channel: string
  readonly id: string
  readonly body: string
  readonly files: number
  /** Its recipient stays away for longer than it keeps trying, so its sender may call it lost. It must still arrive. */
  readonly isOverdue: boolean
}

export const postings: Posting[] = []
let written = 0

export async function say(from: Machine, channel: string, { withFile = false, isOverdue = false } = {}) {
  const body = `Message ${written++}`
  const files = withFile ? [{ name: 'data.bin', bytes: fileFor(body) }] : []
  await from.act(async (home) => {
    const { id } = await post(home, channel, { reader: 'agent', body, files, allowSecrets: true })
    postings.push({ from, channel, id, body, files: files.length, isOverdue })
  })
}

/** It keeps step with the questions, so that both meet every trouble. */
export async function chatter(pairs: Pair[], count: number, asked: () => number) {
  const { pick, chance, between } = dice('chatter')
  for (let number = 0; number < count; number++) {
    do await sleep(between(0, 25))
    while (number > asked())
    const { asker: from, answerer: to } = pick(pairs)
    await say(from, chance(0.3) ? ROOM : `@${to.name}`, { withFile: chance(0.02) })
  }
}

async function logOf({ home }: Machine, name: string) {
  const channel = await lookUpChannel(home.store, name)
  return channel ? readLog(home.store, channel.id) : []
}

/** Holds what was posted against its sender's log and each recipient's. Gives the bodies that broke each promise. */
export async function auditMessages(pairs: Pair[]) {
  const broken = { unconfirmed: [], missing: [], falselyDelivered: [], doubled: [], outOfOrder: [], damaged: [] }
  for (const { asker: from, answerer: to } of pairs) {
    for (const [here, there] of [
      [`@${to.name}`, `@${from.name}`],
      [ROOM, ROOM],
    ]) {
      const posted = postings.filter((each) => each.from === from && each.channel === here)
      // The sender's log is read first, so that a message cannot arrive between the two readings and seem missing.
      const states = new Map((await logOf(from, here)).map(({ id, state }) => [id, state]))
      const log = await logOf(to, there)
      const arrived = log.filter(({ origin, author }) => origin === 'peer' && author === from.pubkey)
      const showsGap = log.some(({ notice }) => notice?.kind === 'gap' && notice.pubkey === from.pubkey)
      const twins = new Map(arrived.map((message) => [message.id, message]))

      for (const { id, body, files, isOverdue } of posted) {
        const [state, twin] = [states.get(id), twins.get(id)]
        const isIntact = ({ path }) => path && readFileSync(path).equals(fileFor(body))
        const wasUndone = from.forgotten.has(id) || (to.forgotten.has(id) && showsGap)
        if (state !== 'delivered' && !from.forgotten.has(id) && !(isOverdue && state === 'lost'))
          broken.unconfirmed.push(body)
        if (state === 'delivered' && !twin && !to.forgotten.has(id)) broken.falselyDelivered.push(body)
        if (!twin && !wasUndone) broken.missing.push(body)
        if (twin && (twin.body !== body || twin.files.filter(isIntact).length !== files)) broken.damaged.push(body)
      }
      const firsts = new Map(arrived.toReversed().map((message) => [message.body, message]))
      broken.doubled.push(...arrived.filter((message) => firsts.get(message.body) !== message).map(({ body }) => body))
      broken.outOfOrder.push(...overtaken(arrived.filter(({ id, late }) => !late && !from.forgotten.has(id))))
    }
  }
  return broken
}

function overtaken(messages: Message[]) {
  const numbers = messages.map(({ body }) => Number(body.split(' ')[1]))
  return messages.filter((_, index) => numbers[index] < numbers[index - 1]).map(({ body }) => body)
}
