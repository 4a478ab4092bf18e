import { pendingEvents } from '../../core/api/events.ts'
import { readStatus, type Status } from '../../core/api/status.ts'
import { listTeams } from '../../core/api/teams.ts'
import { setAsideCause } from '../../i18n/delivery.ts'
import { machineTrouble } from '../../i18n/errors/machine.ts'
import { describeOwnerEvent } from '../../i18n/events.ts'
import { describeConcern, homeWords } from '../../i18n/homes.ts'
import { relayTrouble } from '../../i18n/relays.ts'
import { startWords } from '../../i18n/start.ts'
import { rosterWarning } from '../../i18n/teams.ts'
import type { Cli } from '../cli.ts'
import { catchUp } from '../network.ts'
import { table } from '../table.ts'

const COUNTS = [
  'requests',
  'approvals',
  'openTickets',
  'unread',
  'unsent',
  'unacknowledged',
  'heldBack',
  'lost',
] as const

function relayState({ connected, latency, trouble, detail }: Status['relays'][number]): string {
  const state = connected ? startWords().connected(latency) : startWords().notConnected
  if (!trouble) return state
  const { what, fix } = relayTrouble(trouble)
  return `${state} · ${what}${detail ? ` (${detail})` : ''}. ${fix}`
}

export async function status(cli: Cli): Promise<void> {
  const home = await catchUp(cli)
  const status = await readStatus(home)
  const words = startWords()
  const { running, engine, paused } = status.responder
  const counts = COUNTS.map((key) => [words[key], `${status[key]}`])
  const rows = [
    [words.responder, running ? (paused ? words.paused : words.running(engine)) : words.stopped],
    ...counts,
    ...(status.watchFailed > 0 ? [[words.watchFailed, `${status.watchFailed}`]] : []),
    ...status.setAside.map(({ sender, cause }) => [words.setAside, `${sender.slice(0, 8)}: ${setAsideCause(cause)}`]),
    ...(status.error ? [[words.error, machineTrouble(status.error)]] : []),
  ]
  const notes = status.concerns.map(describeConcern)
  if (status.onlyAsks && !status.concerns.some(({ code }) => code === 'moved')) notes.push(homeWords().onlyAsks)
  const pausedWaking = (await pendingEvents(home)).filter(({ type }) => type === 'waking_paused')
  const warnings = [
    ...(await listTeams(home)).flatMap((team) => rosterWarning(team) ?? []),
    ...pausedWaking.map(describeOwnerEvent),
  ]
  const relays = status.relays.map((relay) => [relay.url, relayState(relay)])
  cli.print(status, [table(relays), table(rows), ...notes.map((note) => note.join('\n')), ...warnings].join('\n\n'))
}
