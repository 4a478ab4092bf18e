// What the service manager runs: the responder, whenever no other process is, with a log in place of a terminal.

import type { ResponderEvent } from '../../core/api/responder.ts'
import { appendLog, logFile, ownVariables, runService, superviseService } from '../../core/api/service.ts'
import { causeOf } from '../../core/errors.ts'
import { VERSION } from '../../core/package.ts'
import { explain } from '../../i18n/errors/index.ts'
import { describeEvent, responderWords } from '../../i18n/responder.ts'
import { serviceWords } from '../../i18n/service.ts'
import type { Cli } from '../cli.ts'
import { logNews } from '../responder/news.ts'

/** These two troubles quote an engine, whose words could echo a key or a question. */
function lineFor(event: ResponderEvent): string {
  const trouble = 'health' in event && event.health.trouble
  if (!trouble || !['refused', 'will_not_start'].includes(trouble.code)) return describeEvent(event)
  const detail = serviceWords().seeStatus
  return describeEvent({ ...event, health: { ...event.health, trouble: { ...trouble, detail } } })
}

async function serve(cli: Cli, log: (line: string) => void): Promise<void> {
  const { signal } = cli
  Object.assign(process.env, ownVariables(cli.dir))
  const home = await cli.home()
  await runService(home, {
    signal,
    onEvent: (event) => log(lineFor(event)),
    onStarted(standsBy) {
      if (standsBy) log(serviceWords().waiting)
      cli.defer(logNews(home, (_event, line) => log(line)))
      cli.say(serviceWords().logsTo(logFile(home.dir)))
    },
  })
  if (!signal.aborted) log(serviceWords().changed)
}

export async function run(cli: Cli, { detach }: { detach?: boolean }): Promise<void> {
  if (detach) return superviseService(cli.dir)
  const log = (line: string): void => appendLog(cli.dir, line)
  const logFailure = (error: unknown): void => {
    const { code, message, hint } = explain(error)
    log(code === 'bug' ? serviceWords().crashed(causeOf(error)) : `${message} ${hint}`)
  }
  process.on('uncaughtExceptionMonitor', logFailure)
  log(serviceWords().started(VERSION))
  await serve(cli, log).catch((error) => {
    logFailure(error)
    throw error
  })
  log(responderWords().ended)
}
