import { onTestFinished, vi } from 'vitest'
import { listTickets } from '../../src/core/api/tickets.ts'
import { setConfig } from '../../src/core/config.ts'
import { getContact, routeTo } from '../../src/core/contacts/contacts.ts'
import { ticketRumor } from '../../src/core/contacts/wire.ts'
import { Courier } from '../../src/core/courier/courier.ts'
import type { CourierHealth } from '../../src/core/courier/duty.ts'
import type { Handler } from '../../src/core/courier/handler.ts'
import { COURIER_TIMING } from '../../src/core/courier/timing.ts'
import { handlersFor } from '../../src/core/handlers.ts'
import type { Home } from '../../src/core/home.ts'
import { TIMING } from '../../src/core/relays/timing.ts'
import { getTicket } from '../../src/core/tickets/tickets.ts'
import { introduce, person } from '../support/people.ts'
import { shorten } from '../support/waits.ts'

function hurry() {
  shorten(COURIER_TIMING, { retry: 50, stragglers: 50, grace: 200, quiet: 50, rest: 10 })
  shorten(TIMING, { pause: 25, throttled: 50 })
}

/** Ana may ask Olga. Neither is online yet. */
export async function couple(...relays: { url: string }[]) {
  hurry()
  const urls = relays.map(({ url }) => url)
  const [ana, olga] = await Promise.all([person('ana', ...urls), person('olga', ...urls)])
  for (const quota of ['questions-open', 'questions-daily']) await setConfig(olga.store, quota, '10000')
  await introduce(ana, olga)
  const generation = (await getContact(olga.store, ana.keys.pubkey))?.generation
  /** A question of Ana's that is in no outbox. */
  const question = (text: string, time?: number) =>
    ticketRumor(ana.keys, { type: 'question', questionId: crypto.randomUUID(), generation, text }, [], time)
  return { ana, olga, question }
}

/** A courier for the length of the test, with its latest health. `extra` handlers come before the real ones. */
export async function deliverFor(home: Home, ...extra: Handler[]) {
  hurry()
  let stopped: Promise<void> | undefined
  const running = { health: undefined as CourierHealth | undefined, stop: () => (stopped ??= courier.stop()) }
  const courier = new Courier(home, [...extra, ...handlersFor(home)], routeTo, (health) => {
    if (JSON.stringify(health) !== JSON.stringify(running.health)) home.store.doorbell.ring()
    running.health = health
  })
  onTestFinished(running.stop)
  return running
}

export const stateOf = async (home: Home, id: string) => (await getTicket(home.store, id))?.state

export const questionsAt = async (home: Home) => (await listTickets(home)).map(({ question }) => question).sort()

export const outboxOf = ({ store }: Home) =>
  store.all<{ topic: string; sends: number; failures: number; due_at: number }>('SELECT * FROM outbox')

/** Moves the clock, which goes on running. Timers are left alone. */
export function moveClock(by: number, ...homes: Home[]) {
  const time = Date.now() + by
  if (!vi.isFakeTimers()) vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  vi.setSystemTime(time)
  for (const home of homes) home.store.doorbell.ring()
}
