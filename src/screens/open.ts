// The three ways into the full screen.

import { parseRelays, unsentCount } from '../core/api/delivery.ts'
import type { Home } from '../core/api/home.ts'
import { offerImport } from '../core/api/moving.ts'
import { dashboardWords } from '../i18n/screens/dashboard.ts'
import { runDashboard } from './dashboard/run.ts'
import type { GuideOptions } from './setup/steps.ts'
import type { Stage } from './stage.ts'
import { inTerminal } from './terminal/terminal.ts'

/** What the screens need of the command that started them. */
interface Caller {
  readonly options: { readonly offline?: boolean }
  home(): Promise<Home>
  say(line: string): void
}

async function open(cli: Caller, before: (stage: Stage, home: Home) => Promise<boolean>): Promise<void> {
  const home = await cli.home()
  // A mistyped AGENTBRIDGE_RELAYS is easier to read outside the full screen.
  await home.relays()
  let wasAnswering = false
  await inTerminal(async (stage) => {
    if (await before(stage, home)) wasAnswering = await runDashboard(stage, home, { offline: cli.options.offline })
  })
  if (wasAnswering) cli.say(dashboardWords().stopsAnswering)
  const unsent = await unsentCount(home)
  if (unsent > 0) cli.say(dashboardWords().leftUnsent(unsent))
}

async function guide(stage: Stage, home: Home, options: GuideOptions = {}): Promise<boolean> {
  return (await import('./setup/run.ts')).runSetup(stage, home, options)
}

/** A home of AgentBridge 0.4 has an identity already, and is guided too. */
export function dashboard(cli: Caller): Promise<void> {
  return open(
    cli,
    async (stage, home) =>
      (home.hasIdentity && !(await offerImport(home).catch(() => undefined))) || guide(stage, home),
  )
}

export async function setup(cli: Caller, options: GuideOptions): Promise<void> {
  if (options.relays !== undefined) parseRelays(options.relays)
  return open(cli, (stage, home) => guide(stage, home, options))
}

export async function demo(_cli: Caller, { engine }: { engine?: string }, folder?: string): Promise<void> {
  const { runDemo } = await import('./dashboard/demo.ts')
  return inTerminal((stage) => runDemo(stage, { folder, engine }))
}
