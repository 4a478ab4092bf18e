import { setTimeout as sleep, setImmediate as tick } from 'node:timers/promises'
import { readChangeMark, readOverview } from '../../core/api/dashboard.ts'
import { unsentCount } from '../../core/api/delivery.ts'
import { followChanges, type Home, waitUntil } from '../../core/api/home.ts'
import { SECOND } from '../../core/time.ts'
import type { Stage } from '../stage.ts'
import { Controller } from './controller.ts'
import { Notifier } from './notifier.ts'
import type { DashboardOptions } from './view.ts'
import { DashboardDuties } from './work.ts'

/** A busy store rings far more often than an eye can follow. */
const REST = 60
/** What was decided just before quitting gets this long to leave. */
const LAST_CALL = 1.5 * SECOND

/** Shows the dashboard, and does its work, until the owner quits. True if it was the one answering questions. */
export async function runDashboard(stage: Stage, home: Home, options: DashboardOptions = {}) {
  let quit = (): void => {}
  const ended = new Promise<void>((resolve) => {
    quit = resolve
  })
  stage.signal.addEventListener('abort', quit)
  const first = await readOverview(home)
  const controller = new Controller(stage, home, first, options, quit)
  await controller.open()
  stage.show(controller)
  // The first frame goes out before anything heavy is loaded.
  await tick()

  const work = new DashboardDuties(home, options.offline)
  const notifier = new Notifier(home, stage, first)
  let clock: NodeJS.Timeout | undefined
  let shownMark: string | undefined
  const unsubscribe = stage.size.subscribe(() => void controller.refresh())
  const unfollow = followChanges(
    home,
    async () => {
      // The doorbell also polls, and most polls find nothing new.
      const mark = await readChangeMark(home)
      if (mark === shownMark) return
      const snapshot = await readOverview(home)
      await controller.refresh(snapshot)
      clearInterval(clock)
      // Only a question that is being answered shows a running time.
      if (snapshot.status.responder.busy) clock = setInterval(() => void controller.refresh(), SECOND)
      await Promise.all([work.follow(snapshot), notifier.follow(snapshot), sleep(REST)])
      shownMark = mark
    },
    (error) => {
      shownMark = undefined
      void controller.fail(error)
    },
  )
  if (!stage.signal.aborted) await ended

  unsubscribe()
  stage.show()
  stage.signal.removeEventListener('abort', quit)
  await Promise.all([controller.close(), unfollow()])
  clearInterval(clock)
  const sent = async (): Promise<boolean> => options.offline || options.demo || (await unsentCount(home)) === 0
  await waitUntil(home, sent, { timeout: LAST_CALL, signal: stage.signal }).finally(() => work.stop())
  return work.answering
}
