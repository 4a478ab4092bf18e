import { shortKey } from '../../core/api/contacts.ts'
import { describeEngine } from '../../core/api/responder.ts'
import { setAsideCause, unreadWarning } from '../../i18n/delivery.ts'
import { machineTrouble } from '../../i18n/errors/machine.ts'
import { describeConcern, homeWords } from '../../i18n/homes.ts'
import { relayTrouble } from '../../i18n/relays.ts'
import { responderTrouble, resumption } from '../../i18n/responder.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { paneWords } from '../../i18n/screens/panes.ts'
import { startWords } from '../../i18n/start.ts'
import type { Snapshot } from '../dashboard/snapshot.ts'
import { type Body, quoted } from '../ui/paragraphs.ts'
import { bad, bold, type Cell, dim, good, warn } from '../ui/text.ts'
import { dateAndTime, duration } from '../ui/time.ts'
import { type Item, type KeyAction, matching, type Pane } from './pane.ts'
import { relayLines, relayMark } from './relay.ts'

export function responderState({ status: { responder, onlyAsks }, answers, paused }: Snapshot): Cell {
  const words = paneWords().responder
  if (onlyAsks) return dim(words.onlyAsks)
  if (!responder.running) return dim(answers ? words.starting : words.off)
  if (paused) return warn(startWords().paused)
  if (responder.trouble) return bad(words.waiting)
  return good(describeEngine(responder.engine).answersByHand ? words.byHand : startWords().running(responder.engine))
}

function today({ activity: { answered, more, median } }: Snapshot): string {
  return paneWords().responder.today(`${answered}${more ? '+' : ''}`, median === null ? '' : duration(median))
}

function overview(snapshot: Snapshot): Body {
  const words = paneWords().responder
  const { responder, relays, unsent, unacknowledged, heldBack, lost, error, concerns, onlyAsks } = snapshot.status
  const { engine, profile = null, busy = 0, parallel = 0, trouble } = responder
  const cause = trouble && responderTrouble(trouble, { engine, profile })
  const resumes = trouble && resumption(trouble)
  return [
    responderState(snapshot),
    ...concerns.map(describeConcern).flatMap(([what, fix]) => [bad(`✗ ${what}`), fix, '']),
    onlyAsks && `${homeWords().onlyAsks[0]} ${words.claimHow}`,
    ...(cause
      ? [bad(`✗ ${cause.what}`), trouble.code === 'logged_out' ? words.logIn : cause.fix, resumes || undefined, '']
      : []),
    snapshot.paused && words.pausedHow,
    responder.running ? words.load(engine, busy, parallel) : !snapshot.answers && !onlyAsks && words.offHow,
    words.queue(snapshot.activity.queued, snapshot.activity.held),
    dim(today(snapshot)),
    unsent > 0 && warn(words.unsent(unsent)),
    unacknowledged + heldBack + lost > 0 && words.underway(unacknowledged, heldBack, lost),
    error ? bad(`✗ ${machineTrouble(error)}`) : undefined,
    '',
    bold(words.relays),
    snapshot.unread && warn(unreadWarning(snapshot.unread).message),
    ...relays.flatMap(relayLines),
  ]
}

function items(snapshot: Snapshot): Item[] {
  const words = paneWords().responder
  const keys = keyWords().labels
  const { responder, relays, setAside, onlyAsks, concerns } = snapshot.status
  const unclaimed = onlyAsks || concerns.some(({ code }) => code === 'two_homes')
  const doctor: KeyAction = { key: 'd', label: keys.doctor, run: (context, flows) => flows.runDoctor(context) }
  const general: Pick<Item, 'detail' | 'actions'> = {
    detail: () => overview(snapshot),
    actions: () => [
      snapshot.answers && {
        key: 'p',
        label: snapshot.paused ? keys.resume : keys.pause,
        run: (context, flows) => flows.togglePause(context),
      },
      unclaimed && { key: 'H', label: keys.claim, run: (context, flows) => flows.claimIdentity(context) },
      { key: 'e', label: keys.engine, run: (context, flows) => flows.changeEngine(context) },
      { key: 'u', label: keys.usage, run: (context, flows) => flows.showUsage(context) },
      doctor,
    ],
  }
  const state = responderState(snapshot)
  const mark = { good: '●', bad: '✗' }[state.tone as string] ?? '○'
  const summary = state.tone === 'good' ? words.busy(responder.busy ?? 0, responder.parallel ?? 0) : state.text
  const nameOf = (sender: string): string =>
    snapshot.contacts.find(({ pubkey }) => pubkey === sender)?.name ?? shortKey(sender)
  const aside: Item = {
    key: 'aside',
    row: [warn('!'), { text: words.setAside(setAside.length) }],
    detail: () => [
      words.setAsideWhy,
      ...setAside.flatMap(({ sender, cause, at }) => [
        '',
        bold(`${nameOf(sender)} · ${dateAndTime(at)}`),
        quoted(setAsideCause(cause)),
      ]),
    ],
  }
  return [
    { ...general, key: 'state', row: [{ ...state, text: mark }, { text: summary }] },
    { ...general, key: 'today', row: [dim(' '), dim(today(snapshot))] },
    ...(setAside.length > 0 ? [aside] : []),
    ...relays.map((relay): Item => {
      const { url, trouble, latency } = relay
      const note = trouble ? relayTrouble(trouble).what : latency === null ? '' : `${Math.round(latency)} ms`
      return {
        key: url,
        row: [relayMark(relay), { text: `${url.replace(/^wss?:\/\//, '')} ${note}` }],
        detail: () => [...relayLines(relay), '', dim(words.aboutRelays)],
        actions: () => [{ key: 'e', label: keys.relays, run: (context, flows) => flows.changeRelays(context) }, doctor],
      }
    }),
  ]
}

export const responderPane: Pane = {
  title: () => paneWords().responder.title,
  empty: () => '',
  items: ({ snapshot, filter }) => matching(items(snapshot), filter),
}
