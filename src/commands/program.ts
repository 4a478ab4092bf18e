import { Command, type CommanderError, Option } from 'commander'
import { BridgeError } from '../core/errors.ts'
import { VERSION } from '../core/package.ts'
import { programHelp } from '../i18n/help/program.ts'
import { localUsage } from '../i18n/help/usage.ts'
import { overview } from './overview.ts'
import { type CommandSpec, isRunnable, type OptionSpec } from './spec.ts'
import { commandGroups } from './specs.ts'

/** What the parser chose. */
export type OnCommand = (spec: CommandSpec, options: Record<string, unknown>, args: unknown[]) => void

/** Building every command costs a twentieth of a short run, so only the one named is built. `help` needs them all. */
export function buildProgram(onCommand: OnCommand, only?: string): Command {
  const help = programHelp()
  const titles: Record<string, string> = help.titles
  const program = new Command('agentbridge')
    .description(help.about)
    .version(VERSION, '-V, --version', help.version)
    .helpOption('-h, --help', help.help)
    .helpCommand(false)
    // Otherwise the program would take `case get --version 2` for its own flag.
    .enablePositionalOptions()
    .configureOutput({ outputError: () => {} })
    .configureHelp({
      styleTitle: (title) => titles[title] ?? title,
      styleUsage: localUsage,
      styleOptionTerm: localUsage,
      subcommandTerm: (command) => command.name(),
    })
    .addHelpText('after', `\n${help.example}\n  agentbridge demo`)
  program.helpInformation = overview
  withCommonOptions(program)

  const groups = commandGroups()
  const isNamed = ({ usage }: CommandSpec): boolean => usage.split(' ')[0] === only
  const known = only !== 'help' && groups.some(([, specs]) => specs.some(isNamed))
  for (const [heading, specs] of groups) {
    for (const spec of known ? specs.filter(isNamed) : specs) {
      const [first = '', second, ...rest] = spec.usage.split(' ')
      const parent = /^[a-z]/.test(second ?? '') && program.commands.find((command) => command.name() === first)
      const command = parent
        ? parent.command([second, ...rest].join(' '))
        : program.command(spec.usage).helpGroup(heading)
      command.description(spec.about).helpCommand(false)
      command.addHelpText('after', `\n${help.example}\n  agentbridge ${spec.example}`)
      if (spec.alias) command.alias(spec.alias)
      for (const [flags, option] of Object.entries(spec.options ?? {})) command.addOption(buildOption(flags, option))
      withCommonOptions(command)
      if (isRunnable(spec))
        command.action(() => onCommand(spec, command.optsWithGlobals(), [...command.processedArgs, program]))
    }
  }
  return program
}

function buildOption(flags: string, spec: OptionSpec): Option {
  const { about, repeats, required } =
    typeof spec === 'string' ? { about: spec, repeats: false, required: false } : spec
  const option = new Option(flags, about).makeOptionMandatory(Boolean(required))
  return repeats ? option.argParser((value, earlier: string[] = []) => [...earlier, value]) : option
}

function withCommonOptions(command: Command): void {
  const help = programHelp()
  command.option('--json', help.json).option('--offline', help.offline).option('--home <dir>', help.home)
  command.exitOverride((error) => {
    throw asUsageError(command, error)
  })
}

/** Commander speaks only English, so its complaint is rebuilt from the catalogue. */
function asUsageError(command: Command, error: CommanderError): Error {
  const problems: Record<string, (word: string) => string> = programHelp().problems
  const problem = problems[error.code.replace('commander.', '')]
  if (!problem) return error
  return new BridgeError('usage', {
    problem: problem(/'(.*?)'/s.exec(error.message)?.[1] ?? ''),
    command: [command.parent?.parent, command.parent, command].flatMap((each) => each?.name() ?? []).join(' '),
    suggestion: /\(Did you mean (?:one of )?(.*)\?\)/.exec(error.message)?.[1],
  })
}
