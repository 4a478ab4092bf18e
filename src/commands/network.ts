// How a short command uses the network: it leaves the work to a live courier, and otherwise is the courier meanwhile.
import {
  awaitCaughtUp,
  awaitSent,
  COURIER_TIMING,
  courierHealth,
  type OutboxKey,
  type RelayTrouble,
  relaysUnread,
  startCourier,
} from '../core/api/delivery.ts'
import type { Home } from '../core/api/home.ts'
import { hasCode } from '../core/errors.ts'
import { deliveryWords, unreadWarning } from '../i18n/delivery.ts'
import type { Cli } from './cli.ts'
import { EXIT } from './spec.ts'

/** How long a command waits for a relay to take what it sends. */
export const SEND_WAIT = COURIER_TIMING.sendWait

const online = new WeakSet<Cli>()
const warned = new WeakSet<Cli>()

/** From now until the command ends, some process is the courier. With `--offline` it does nothing. */
export async function goOnline(cli: Cli): Promise<Home> {
  const home = await cli.home()
  if (cli.options.offline || online.has(cli)) return home
  // A mistyped AGENTBRIDGE_RELAYS should fail the command, not the courier.
  await home.relays()
  const courier = startCourier(home, { brief: true })
  online.add(cli)
  cli.defer(() => courier.stop())
  return home
}

/** For a result that depends on other people. It warns if no relay could be read. */
export async function catchUp(cli: Cli): Promise<Home> {
  const home = await cli.home()
  if (cli.options.offline) return home
  if (!(await courierHealth(home))?.caughtUp) await awaitCaughtUp(await goOnline(cli))
  await warnIfUnread(cli)
  return home
}

/** Says, once, that something may be waiting on relays that could not be read. For after a wait that found nothing. */
export async function warnIfUnread(cli: Cli): Promise<void> {
  const unread = cli.options.offline || warned.has(cli) ? undefined : await relaysUnread(await cli.home())
  if (!unread) return
  warned.add(cli)
  const warning = unreadWarning(unread)
  cli.warn(warning, `${warning.message}\n${warning.hint}`)
}

/** Tries at once; on one of these errors, what is missing may be waiting on a relay, so it catches up and tries again. */
export async function catchingUpOn<Result>(
  cli: Cli,
  codes: string[],
  action: (home: Home) => Promise<Result>,
): Promise<Result> {
  try {
    return await action(await cli.home())
  } catch (error) {
    if (!hasCode(error, ...codes)) throw error
    return action(await catchUp(cli))
  }
}

/** Waits until a relay has each of these rows. If none takes one in time, it reports that and gives false. */
export async function deliver(cli: Cli, ...keys: OutboxKey[]): Promise<boolean> {
  const { sent, trouble } = await awaitSent(await goOnline(cli), keys, cli.options.offline ? { timeout: 0 } : {})
  if (!sent) reportUnsent(cli, trouble)
  return sent
}

/** Says that something waits in the outbox. The command then exits 3, unless it was told to stay offline. */
export function reportUnsent(cli: Cli, trouble: RelayTrouble | null): void {
  cli.say(deliveryWords().inOutbox(trouble))
  if (!cli.options.offline) cli.exitCode = EXIT.pending
}
