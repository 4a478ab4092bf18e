// The demo, for the command and for the dashboard.
import { startCourier } from '../bridge.ts'
import { DemoStage } from '../demo/stage.ts'
import { assembleTeam, awaitMembership, DEMO_TEAM, type DemoOptions, type DemoTeam, share } from '../demo/team.ts'
import type { Home } from '../home.ts'
import { connect, getContact, whoami } from './contacts.ts'
import { askTeam } from './teams.ts'
import { ask } from './tickets.ts'

export { DEMO_TEAM }

export interface Demo extends DemoTeam {
  /** The member whom the user plays. */
  readonly home: Home
  readonly relay: string
  close(): Promise<void>
}

async function onStage(setScene: (stage: DemoStage) => Promise<DemoTeam & { home: Home }>): Promise<Demo> {
  const stage = new DemoStage()
  try {
    await stage.open()
    return { ...(await setScene(stage)), relay: stage.relay, close: stage.close }
  } catch (error) {
    await stage.close()
    throw error
  }
}

/** The user plays `mobile`, who is in the team and has yet to ask. `backend` knows. */
export function openDemo(options: DemoOptions): Promise<Demo> {
  return onStage(async (stage) => {
    const home = await stage.addPerson('mobile')
    const team = await assembleTeam(stage, home, 'backend', options)
    stage.defer(startCourier(home).stop)
    await awaitMembership(home)
    return { ...team, home }
  })
}

/**
 * The user plays `backend`, whose courier is the dashboard's. They ask the team, and `platform` knows. Meanwhile
 * `mobile`, a stranger, requests permission, and asks once it is given.
 */
export function openLiveDemo(options: DemoOptions): Promise<Demo> {
  return onStage(async (stage) => {
    const home = await stage.addPerson('backend', options.engine)
    const team = await assembleTeam(stage, home, 'platform', options)
    await share(home, { folders: [team.folder] })
    const stranger = await stage.addPerson('mobile')
    await connect(stranger, (await whoami(home)).link, { note: team.question })

    const closing = new AbortController()
    const { signal } = closing
    const isApproved = async (): Promise<boolean> => (await getContact(stranger, home.keys.pubkey))?.iAsk === 'approved'
    const play = async (): Promise<void> => {
      if (await awaitMembership(home, signal)) await askTeam(home, DEMO_TEAM, team.question)
      if (await stranger.store.until(isApproved, { signal })) await ask(stranger, home.keys.pubkey, team.question)
    }
    stage.defer(startCourier(stranger).stop)
    // The user may have left the team meanwhile, which only ends the play early.
    const playing = play().catch(() => {})
    stage.defer(() => {
      closing.abort()
      return playing
    })
    return { ...team, home }
  })
}
