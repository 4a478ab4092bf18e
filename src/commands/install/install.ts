import * as core from '../../core/api/install.ts'
import { AGENT_TITLES, installLines, installWords, uninstallLines } from '../../i18n/install.ts'
import type { Cli } from '../cli.ts'
import { agrees, canAsk } from '../prompts.ts'
import { EXIT } from '../spec.ts'
import { table } from '../table.ts'

interface Options {
  readonly check?: boolean
  readonly allow?: boolean
  readonly yes?: boolean
}

function describe({ parts }: core.Installation): string {
  const words = installWords()
  return table(parts.map(({ part, state, path }) => [words.parts[part], words.states[state], path]))
}

export async function install(cli: Cli, options: Options, name?: string): Promise<number> {
  if (name === undefined) return offerAll(cli, options)
  const agent = core.parseAgent(name)
  if (options.check) {
    const installation = core.readInstallation({ dir: cli.dir, env: process.env }, agent)
    cli.print(installation, describe(installation))
    return installation.installed && !(options.allow && installation.allowed === false) ? EXIT.done : EXIT.failed
  }
  const change = await installFor(cli, agent, options)
  cli.print(change, describe(change))
  cli.say(installLines(change).join('\n'))
  return change.skipped.length === 0 ? EXIT.done : EXIT.failed
}

/** The permission rules need a yes of their own, which `--yes` is not. */
async function installFor(cli: Cli, agent: core.AgentName, { allow, yes }: Options): Promise<core.InstallChange> {
  const home = await cli.home()
  const words = installWords()
  if (core.readInstallation(home, agent).allowed !== false) return core.install(home, agent)
  const asks = !allow && !yes && canAsk(cli)
  if (allow || asks) cli.say(words.allowOffer)
  const allowed = allow || (asks && (await agrees(words.allowQuestion)))
  return core.install(home, agent, { allow: allowed })
}

async function offerAll(cli: Cli, options: Options): Promise<number> {
  const words = installWords()
  const place = { dir: cli.dir, env: process.env }
  const results: core.Installation[] = []
  const notes: string[] = []
  let unfinished = false
  // All are read first, so that settings which cannot be understood stop it before anything is written.
  const present = core.AGENTS.filter((agent) => core.isPresent(place, agent))
  for (const found of present.map((agent) => core.readInstallation(place, agent))) {
    const { agent } = found
    const isDue = !found.installed || (options.allow && found.allowed === false)
    const asks = !options.check && !options.yes && canAsk(cli)
    const chosen =
      isDue && (asks ? await agrees(words.installQuestion(AGENT_TITLES[agent])) : options.yes && !options.check)
    const change = chosen ? await installFor(cli, agent, options) : undefined
    results.push(change ?? found)
    if (change) notes.push(...installLines(change))
    else if (isDue) notes.push(words.howTo(AGENT_TITLES[agent], agent))
    unfinished ||= change ? change.skipped.length > 0 : Boolean(isDue) && !asks
  }
  cli.print(results, results.map((each) => `${AGENT_TITLES[each.agent]}\n${describe(each)}`).join('\n\n'))
  if (results.length === 0) notes.push(words.noneFound(core.AGENTS.join(', ')))
  if (notes.length > 0) cli.say(notes.join('\n'))
  return unfinished || results.length === 0 ? EXIT.failed : EXIT.done
}

export async function uninstall(cli: Cli, _options: object, name: string): Promise<number> {
  const change = core.uninstall({ dir: cli.dir, env: process.env }, core.parseAgent(name))
  cli.print(change, describe(change))
  cli.say(uninstallLines(change).join('\n'))
  return change.skipped.length === 0 ? EXIT.done : EXIT.failed
}
