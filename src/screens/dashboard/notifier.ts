import { execFile } from 'node:child_process'
import { getSetting, type Home } from '../../core/api/home.ts'
import { MINUTE } from '../../core/time.ts'
import { dashboardWords } from '../../i18n/screens/dashboard.ts'
import type { Stage } from '../stage.ts'
import { type Snapshot, undecided } from './snapshot.ts'

const QUIET = 10 * MINUTE

const news = (snapshot: Snapshot): string[] => [
  ...undecided(snapshot),
  ...snapshot.newReaders.map(({ pubkey }) => pubkey),
]

/** Tells the desktop of a new request or reader. The text is fixed, so a stranger's words never reach another program. */
export class Notifier {
  #known: string[]
  #notifiedAt = -Infinity

  constructor(
    private readonly home: Home,
    private readonly stage: Pick<Stage, 'bell'>,
    first: Snapshot,
  ) {
    this.#known = news(first)
  }

  async follow(snapshot: Snapshot): Promise<void> {
    const before = this.#known
    this.#known = news(snapshot)
    if (this.#known.every((key) => before.includes(key)) || Date.now() - this.#notifiedAt < QUIET) return
    if (!(await getSetting(this.home, 'notify'))) return
    this.#notifiedAt = Date.now()
    const isRequest = undecided(snapshot).some((key) => !before.includes(key))
    const text = isRequest ? dashboardWords().notification : dashboardWords().readerNotification
    const [command, args] =
      process.platform === 'darwin'
        ? ['osascript', ['-e', `display notification "${text}" with title "agentbridge"`]]
        : ['notify-send', ['agentbridge', text]]
    // Where there is no such program, as on Windows or over ssh, the bell is all.
    execFile(command, args, { env: this.home.env }, () => {}).unref()
    this.stage.bell()
  }
}
