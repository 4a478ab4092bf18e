import { expect, onTestFinished } from 'vitest'
import { setConfig } from '../../src/core/config.ts'
import { type Script, startScriptedModel, type Turn } from '../../src/core/doctor/scripted-model.ts'
import { Home } from '../../src/core/home.ts'
import { responderDuty } from '../../src/core/responder/duty.ts'
import { type ResponderEvent, type ResponderOptions, responderWork } from '../../src/core/responder/responder.ts'
import { type EngineChoice, saveEngineSettings } from '../../src/core/responder/settings.ts'
import { saveScope } from '../../src/core/scopes/scopes.ts'
import { type AskOptions, ask } from '../../src/core/tickets/asking.ts'
import { getTicket } from '../../src/core/tickets/tickets.ts'
import type { Ticket } from '../../src/core/tickets/types.ts'
import { atEnd } from '../support/cleanup.ts'
import { folder } from '../support/files.ts'
import { carry, introduce, person } from '../support/people.ts'
import { testRelay } from '../support/relay.ts'

export const FILES = {
  'deploy.md': '# Deploy\n\nStaging is deployed every Tuesday.\nProduction follows on Thursday.\n',
  'private/salaries.md': '# Salaries\n\nThe bonus is paid in March.\n',
}
export const QUESTION = 'When is staging deployed?'

/** No courier runs, and whatever a test carries has arrived. */
export const BY_HAND = { allows: async () => true, forget() {}, stop() {} }

let relay: ReturnType<typeof testRelay> | undefined
/** The built command starts no engine until it has read a relay. */
async function relayUrl() {
  relay ??= testRelay()
  atEnd(() => {
    relay = undefined
  })
  return (await relay).url
}

/** Olga, who shares a folder and lets Ana ask. Messages are carried by hand. */
export async function office(choice: EngineChoice = { engine: 'excerpts' }, env: NodeJS.ProcessEnv = {}) {
  const owner = await Home.open((await person('olga', await relayUrl())).dir, env)
  const shared = folder(FILES)
  const events: ResponderEvent[] = []
  const stops: (() => Promise<unknown>)[] = [() => owner.close()]
  onTestFinished(async () => {
    for (const stop of stops.reverse()) await stop()
  })

  const share = (exclude: string[] = [], name = 'default') =>
    owner.store.transaction((tx) => saveScope(tx, { name, folders: [shared], personal: false, exclude }))
  const contact = async (name: string, terms = {}) => {
    const home = await person(name, await relayUrl())
    await introduce(home, owner, terms)
    return {
      home,
      async ask(question = QUESTION, options?: AskOptions) {
        const { id } = await ask(home, 'olga', question, options)
        await carry(home, owner)
        return id
      },
      /** The ticket as this contact has it, once all that Olga has sent has arrived. */
      async sees(id: string) {
        await carry(owner, home)
        return (await getTicket(home.store, id)) as Ticket
      },
    }
  }
  const ticket = async (id: string) => (await getTicket(owner.store, id)) as Ticket

  await Promise.all([share(), saveEngineSettings(owner, choice), setConfig(owner.store, 'questions-open', '50')])
  return {
    owner,
    shared,
    events,
    share,
    contact,
    ticket,
    ana: await contact('ana'),
    state: async (id: string) => (await ticket(id)).state,
    health: () => responderDuty.health(owner.store),
    started: () => events.flatMap((event) => (event.type === 'started' ? event.contact : [])),
    async respond(options: ResponderOptions = {}) {
      const work = responderWork(owner, { onEvent: (event) => events.push(event), readiness: BY_HAND, ...options })
      const running = await responderDuty.take(owner.store, work)
      let stopped: Promise<void> | undefined
      const stop = async () => (stopped ??= running?.stop())
      stops.push(stop)
      return { stop }
    },
  }
}

export const call = (name: string, input?: object): Turn => ({ calls: [{ name, input }] })
export const reply = (answer = 'On Tuesday.', citations: object[] = []) =>
  call('reply', { answer, confidence: 'sure', citations })
export const never = new Promise<Turn>(() => {})

/** An office whose engine is `api`, with a scripted model behind it. */
export async function modelOffice(script: Script, choice: EngineChoice = {}, env: NodeJS.ProcessEnv = {}) {
  const model = await startScriptedModel(script)
  onTestFinished(model.close)
  const place = await office({ engine: 'api', url: model.url, model: 'scripted', ...choice }, env)
  return {
    ...place,
    model,
    /** Ana asks, and this is Olga's ticket once it is answered. */
    async answered(question = QUESTION, options?: ResponderOptions) {
      await place.respond(options)
      const id = await place.ana.ask(question)
      await expect.poll(() => place.state(id)).toBe('answered')
      return place.ticket(id)
    },
  }
}
