import { listScopes } from '../../core/api/scopes.ts'
import * as core from '../../core/api/service.ts'
import { installWords } from '../../i18n/install.ts'
import { serviceWords } from '../../i18n/service.ts'
import type { Cli } from '../cli.ts'
import { EXIT } from '../spec.ts'
import { table } from '../table.ts'

function describe({ manager, name, path, installed, running, answering, log }: core.ServiceStatus): string {
  const { rows, states } = serviceWords()
  const whileRunning = answering ? states.answering : states.standingBy
  const otherwise = installed ? states.stopped : states.absent
  const state = running ? whileRunning : otherwise
  const details = [
    [rows.name, `${name} (${manager})`],
    [rows.file, path],
    [rows.log, log],
  ]
  return table([[rows.service, state], ...(installed ? details : [])])
}

function advise(cli: Cli, { installed, running, missing, manager, name }: core.ServiceStatus): number {
  const words = serviceWords()
  if (missing[0]) cli.say(words.missing(missing[0]))
  else if (!running) cli.say(installed ? words.notRunning(manager, name) : words.howToInstall)
  return running && missing.length === 0 ? EXIT.done : EXIT.failed
}

export async function status(cli: Cli): Promise<number> {
  const service = await core.readService(await cli.home())
  cli.print(service, describe(service))
  return advise(cli, service)
}

export async function install(cli: Cli): Promise<number> {
  const words = serviceWords()
  const home = await cli.home()
  const notes = await core.installService(home)
  cli.progress(words.starting)
  await core.awaitService(home)
  const service = await core.readService(home)
  cli.print({ ...service, ...notes }, describe(service))
  if (service.running) cli.say(words.installed)
  if (service.manager === 'systemd') cli.say(words.linger)
  if (notes.copy) cli.say(installWords().copied(notes.copy))
  if (notes.withheld.length > 0) cli.say(words.withheld(notes.withheld.join(', '), core.variablesFile(home.dir)))
  if ((await listScopes(home)).length === 0) cli.say(words.noScope)
  return advise(cli, service)
}

export async function uninstall(cli: Cli): Promise<void> {
  const removed = await core.uninstallService(await cli.home())
  cli.print({ removed }, removed ? serviceWords().removed : serviceWords().nothing)
}
