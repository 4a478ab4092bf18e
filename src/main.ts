import { run } from './commands/run.ts'
import type { Action } from './commands/spec.ts'

/** Only in a terminal, and only for these, is Ink loaded at all. */
async function chooseScreen(usage: string, options: Record<string, unknown>): Promise<Action | undefined> {
  if (process.env.TERM === 'dumb') return undefined
  const [command] = usage.split(' ')
  if (command === '') return (await import('./screens/open.ts')).dashboard
  if (command === 'setup' && !options.yes) return (await import('./screens/open.ts')).setup
  if (command === 'demo' && options.ask === undefined) return (await import('./screens/open.ts')).demo
  return undefined
}

process.exitCode = await run(process.argv.slice(2), chooseScreen)
