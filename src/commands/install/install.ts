import * as core from '../../core/api/install.ts'
import { AGENT_TITLES, installLines, installWords } from '../../i18n/install.ts'
import type { Cli } from '../cli.ts'
import { EXIT } from '../spec.ts'
import { table } from '../table.ts'

function show(cli: Cli, installation: core.Installation): void {
  const { parts, states } = installWords()
  cli.print(installation, table(installation.parts.map(({ part, state, path }) => [parts[part], states[state], path])))
}

export async function install(cli: Cli, { check }: { check?: boolean }, name: string): Promise<number> {
  const agent = core.parseAgent(name)
  if (check) {
    const installation = core.readInstallation({ dir: cli.dir, env: process.env }, agent)
    show(cli, installation)
    return installation.installed ? EXIT.done : EXIT.failed
  }
  const change = core.install(await cli.home(), agent)
  show(cli, change)
  cli.say(installLines(change).join('\n'))
  return EXIT.done
}

export async function uninstall(cli: Cli, _options: object, name: string): Promise<void> {
  const change = core.uninstall({ dir: cli.dir, env: process.env }, core.parseAgent(name))
  const { removed, nothing } = installWords()
  show(cli, change)
  cli.say((change.changed.length > 0 ? removed : nothing)(AGENT_TITLES[change.agent]))
}
