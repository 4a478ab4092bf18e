// Two people who know each other under version 1.0, and the means to run either version for each.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { SqliteConnection } from '../../src/core/store/connection.ts'
import { json, start } from '../support/command.ts'
import { folder } from '../support/files.ts'
import { testRelay } from '../support/relay.ts'

const RELEASED = new URL('../../node_modules/.cache/agentbridge-1.0/bin/agentbridge.js', import.meta.url)

/** The same home, run by version 1.0. */
export const released = (home) => ({ ...home, bin: fileURLToPath(RELEASED) })

export const FILES = {
  'reader.md': '# Card reader\n\nA card read times out after 37 seconds.\n',
  'shipping.md': '# Shipping\n\nParcels leave the warehouse on Tuesdays.\n',
  'billing.md': '# Billing\n\nInvoices close on Friday.\n',
}

export async function newcomer(home, name, relay) {
  await json(home, 'setup', '--yes', '--name', name, '--relays', relay)
  await json(home, 'setup-responder', '--share', folder(FILES), '--engine', 'excerpts', '--yes')
}

export async function letAsk(asker, answerer) {
  await json(asker, 'connect', (await json(answerer, 'link')).link)
  const [request] = await json(answerer, 'requests')
  await json(answerer, 'approve', request.id)
  expect(await json(asker, 'contacts')).toMatchObject([{ iAsk: 'approved' }])
}

/** What two requests and approvals leave in 1.0's store. Mining them is dear, and other-side.test.ts does that. */
async function approveEachOther({ dir }) {
  const store = await SqliteConnection.open(join(dir, 'state.db'), 1000)
  await store.exec(`UPDATE contacts SET native = 1, asks_me = 'approved', generation = 1, scope = 'default',
    i_ask = 'approved', their_generation = 1`)
  await store.close()
}

/** Each test gets copies of the homes, and an empty relay. */
export async function acquaintances() {
  const first = await testRelay()
  const [backend, mobile] = [released({ dir: folder() }), released({ dir: folder() })]
  await newcomer(backend, 'backend', first.url)
  await newcomer(mobile, 'mobile', first.url)
  await json(backend, 'trust', (await json(mobile, 'link')).link, 'mobile')
  await json(mobile, 'trust', (await json(backend, 'link')).link, 'backend')
  for (const home of [backend, mobile]) await approveEachOther(home)
  await first.close()

  return async () => {
    const relay = await testRelay({ port: first.port })
    onTestFinished(() => relay.close())
    const copyOf = ({ dir }) => {
      const copy = folder()
      cpSync(dir, copy, { recursive: true })
      return { dir: copy, cwd: folder() }
    }
    return { relay, backend: copyOf(backend), mobile: copyOf(mobile) }
  }
}

/** Runs a long command until the test ends. */
export function running(home, ...args) {
  const process = start(home, ...args)
  onTestFinished(async () => void (await process.stop()))
  return process
}

export const ticketOf = (home, { id }) => json(home, 'ticket', id, '--offline')

/** What the other side wrote in a channel. */
export async function heard(home, channel) {
  const log = await json(home, 'log', channel)
  return log.filter(({ origin, type }) => origin === 'peer' && type === 'text').map(({ body }) => body)
}
