import { parseArgs } from 'node:util'
import { CommanderError } from 'commander'
import { hasStore, outdatedProcesses, savedLanguage } from '../core/api/home.ts'
import { queueNarrowingNotes } from '../core/api/notes.ts'
import { chooseLanguage, setLanguage } from '../i18n/catalogue.ts'
import { Cli, type GlobalOptions } from './cli.ts'
import { isClosedPipe } from './output.ts'
import { buildProgram, type OnCommand } from './program.ts'
import { type Action, EXIT } from './spec.ts'

/** Offers another face, such as the dashboard, in place of a command's own code. */
export type ChooseFace = (cli: Cli, command: string, options: Record<string, unknown>) => Promise<Action | undefined>

const EXIT_CODES: Readonly<Record<string, number>> = {
  bug: EXIT.bug,
  responder_running: EXIT.busy,
  listener_running: EXIT.busy,
  holds_secret: EXIT.secret,
}

/** Runs one command line, and turns whatever it throws into words and an exit code. */
export async function run(argv: string[], chooseFace: ChooseFace): Promise<number> {
  const cli = new Cli()
  try {
    const bare = await prepare(cli, argv)
    let chosen: Parameters<OnCommand> | undefined
    const words = bare ? ['dashboard', ...argv] : argv
    buildProgram((...parsed) => {
      chosen = parsed
    }, words[0]).parse(words, { from: 'user' })
    const [spec, options, args] = chosen as Parameters<OnCommand>
    cli.options = options
    cli.command = spec.usage.replace(/ .*/, '')
    await warnOfOutdated(cli)
    const action = (await chooseFace(cli, cli.command, options)) ?? (await spec.load?.())
    const result = await action?.(cli, options as never, ...(args as never[]))
    await noteRestrictions(cli)
    await cli.flush()
    return typeof result === 'number' ? result : cli.exitCode
  } catch (error) {
    return error instanceof CommanderError ? error.exitCode : await complain(cli, error)
  } finally {
    await cli.close()
  }
}

/** Finds the home and the language before parsing, since help and usage errors need them. True if there is no command. */
async function prepare(cli: Cli, argv: string[]): Promise<boolean> {
  const options = { home: { type: 'string' }, json: { type: 'boolean' }, offline: { type: 'boolean' } } as const
  const { values, positionals } = parseArgs({ args: argv, options, strict: false })
  const { home, json, offline, ...others } = values
  cli.options = { home: typeof home === 'string' ? home : undefined, json, offline } as GlobalOptions
  // A store that will not open is reported by the command that needs it.
  const saved = hasStore(cli.dir)
    ? await cli
        .home()
        .then(savedLanguage)
        .catch(() => null)
    : null
  setLanguage(chooseLanguage(saved, process.env))
  return positionals.length === 0 && Object.keys(others).length === 0
}

/** An upgrade stops the older processes from working, so every command says so until they are restarted. */
async function warnOfOutdated(cli: Cli): Promise<void> {
  const showsItself = ['status', 'dashboard', 'doctor'].includes(cli.command)
  if (showsItself || !hasStore(cli.dir)) return
  const duties = await cli
    .home()
    .then(outdatedProcesses)
    .catch(() => [])
  if (duties.length === 0) return
  const [message, hint] = (await import('../i18n/homes.ts')).describeConcern({ code: 'outdated', duties })
  cli.warn({ code: 'outdated', message, hint }, `${message}\n${hint}`)
}

/** Whatever a command has narrowed is told to my own relays before it ends. */
async function noteRestrictions(cli: Cli): Promise<void> {
  // A command that outlived trouble with its home, as `mcp` does, has reported that already.
  const notes = hasStore(cli.dir)
    ? await cli
        .home()
        .then(queueNarrowingNotes)
        .catch(() => [])
    : []
  if (notes.length > 0) await (await import('./notes.ts')).sendNotes(cli, notes)
}

async function complain(cli: Cli, thrown: unknown): Promise<number> {
  // A reader such as `head` closes the pipe on purpose, and needs no explanation.
  if (isClosedPipe(thrown) && !cli.options.json) return EXIT.failed
  const error = (await import('../i18n/errors/index.ts')).explain(thrown)
  cli.complain({ error }, `${error.message}\n${error.hint}`)
  if (process.env.AGENTBRIDGE_DEBUG && thrown instanceof Error) cli.say(thrown.stack ?? '')
  return EXIT_CODES[error.code] ?? EXIT.failed
}
