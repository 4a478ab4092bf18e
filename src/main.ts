// The only file that knows all three faces. Each loads only when it is the one that runs.
import type { Cli } from './commands/cli.ts'
import { run } from './commands/run.ts'
import type { Action } from './commands/spec.ts'

async function chooseFace(cli: Cli, command: string, options: Record<string, unknown>): Promise<Action | undefined> {
  if (command === 'mcp') return (await import('./mcp/server.ts')).serve
  const hasScreen = cli.interactive && !options.json && process.env.TERM !== 'dumb'
  if (!hasScreen) return undefined
  if (command === 'dashboard') return (await import('./screens/open.ts')).dashboard
  if (command === 'demo' && options.ask === undefined) return (await import('./screens/open.ts')).demo
  if (command === 'setup' && (await needsGuide(cli, options))) return (await import('./screens/open.ts')).setup
  return undefined
}

/** `setup --relays` alone changes the relays of an existing identity, and asks nothing. */
async function needsGuide(cli: Cli, { yes, relays, name, profile }: Record<string, unknown>): Promise<boolean> {
  const hasOnlyRelays = relays !== undefined && name === undefined && profile === undefined
  return !yes && !(hasOnlyRelays && (await cli.home()).hasIdentity)
}

process.exitCode = await run(process.argv.slice(2), chooseFace)
