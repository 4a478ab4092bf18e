// The header, the hint bar, and the advice that stands above it.

import { shortKey } from '../../core/api/contacts.ts'
import { MAX_WAKES } from '../../core/api/wake.ts'
import { machineTrouble } from '../../i18n/errors/machine.ts'
import { describeConcern } from '../../i18n/homes.ts'
import { responderTrouble } from '../../i18n/responder.ts'
import { channelWords } from '../../i18n/screens/channels.ts'
import { dashboardWords } from '../../i18n/screens/dashboard.ts'
import { keyWords } from '../../i18n/screens/keys.ts'
import { teamScreenWords } from '../../i18n/screens/teams.ts'
import { rosterWarning } from '../../i18n/teams.ts'
import { responderState } from '../panes/responder.ts'
import { type Hint, hintRow } from '../ui/hints.ts'
import type { Body } from '../ui/paragraphs.ts'
import { accent, bad, bold, type Cell, dim, good, type Row, rowWidth, warn } from '../ui/text.ts'
import { dateAndTime } from '../ui/time.ts'
import { actionsFor } from './actions.ts'
import { undecided } from './snapshot.ts'
import type { View } from './view.ts'

export function header({ snapshot, demo, offline }: View, width: number): { left: Row; right: Row } {
  const words = dashboardWords()
  const { relays } = snapshot.status
  const up = relays.filter(({ connected }) => connected).length
  const sound = up === relays.length && relays.every(({ trouble }) => !trouble)
  const network = offline ? warn(words.offline) : (sound ? good : up > 0 ? warn : bad)(words.relays(up, relays.length))
  const name = [bold(snapshot.name), ...(demo ? [dim(' · '), warn(words.demo.mark)] : [])]
  const id = dim(` · id ${shortKey(snapshot.pubkey)}`)
  const right = [network, dim(' · '), responderState(snapshot)]
  const fullest = [
    [accent('agentbridge'), dim(' · '), ...name, id],
    [...name, id],
  ]
  const left = fullest.find((each) => rowWidth([...each, ...right]) + 3 <= width)
  return left ? { left, right } : { left: name, right: width < 56 ? [network] : right }
}

/** The one thing that most needs the owner. */
export function advice({ snapshot, demo, focus, offline, trouble }: View): Cell | undefined {
  const words = dashboardWords()
  const { responder, relays, error, concerns } = snapshot.status
  const { held, queued } = snapshot.activity
  const waiting = undecided(snapshot).length
  const staleRoster = snapshot.teams.map(rosterWarning).find(Boolean)
  if (trouble) return trouble
  if (error) return bad(`✗ ${machineTrouble(error)}`)
  if (concerns[0]) return bad(`✗ ${describeConcern(concerns[0])[0]} ${words.seeResponder}`)
  if (responder.trouble) {
    const { what } = responderTrouble(responder.trouble, { engine: responder.engine, profile: null })
    return bad(`✗ ${what} ${words.seeResponder}`)
  }
  if (demo && snapshot.requests.length > 0) return accent(words.demo.approve)
  if (waiting > 0 && focus !== 'requests') return warn(words.undecided(waiting))
  if (held > 0) return warn(`${words.held(held)} ${focus === 'tickets' ? words.listHeld : words.goToHeld}`)
  if (queued > 0 && !snapshot.answers) return warn(words.nobodyAnswers(queued))
  if (snapshot.newReaders.length > 0)
    return warn(`${teamScreenWords().newReaders(snapshot.newReaders.length)} ${words.seeRequests}`)
  const paused = snapshot.attended.find((each) => each.paused)
  if (paused) return warn(channelWords().attending.paused(paused.channel, MAX_WAKES))
  if (staleRoster) return warn(staleRoster)
  // While a relay is still being dialled, it is too early to say so.
  if (snapshot.unread && (offline || relays.every((relay) => relay.trouble))) {
    const since = snapshot.unread.since === null ? null : dateAndTime(snapshot.unread.since)
    return offline ? dim(words.unread(since)) : bad(`✗ ${words.unread(since)} ${words.seeResponder}`)
  }
  if (demo && snapshot.contacts.every(({ asksMe }) => asksMe === 'none')) return accent(words.demo.coming)
  return demo ? accent(words.demo.ask) : undefined
}

/** In the detail, while there is nothing to show. */
export function gettingStarted({ lists, focus, demo }: View): Body {
  const words = dashboardWords()
  if (lists[focus].filter) return []
  if (demo) return words.demo.about
  return words.start.flatMap(([heading, how]) => [bold(heading), how, '']).slice(0, -1)
}

function zoomHints(view: View, width: number): Row {
  const words = keyWords().labels
  const actions = actionsFor(view)
  const own = view.detail.item?.actions?.() ?? []
  const reading = [
    { key: '/', label: words.search },
    ...(view.detail.words ? [{ key: 'n N', label: words.nextMatch }] : []),
    ...actions.filter(({ key }) => key === 'C' || key === '|'),
    ...own.filter((action) => action !== false && action.key !== 'n'),
  ]
  return hintRow(reading as Hint[], [{ key: 'z', label: words.back }], width)
}

export function hints(view: View, width: number): Row {
  if (view.zoomed) return zoomHints(view, width)
  const words = keyWords().labels
  const { focus, reading, detail, snapshot } = view
  const { selected, filter } = view.lists[focus]
  const filtered = detail.filter || (filter && !reading)
  const leaving = filtered ? { key: 'esc', label: words.unfilter } : reading && { key: 'esc', label: words.back }
  const hasHeld = !leaving && focus === 'tickets' && snapshot.activity.held > 0
  const browsing = [
    { key: 'z', label: words.zoom },
    (!reading || Boolean(selected?.conversation)) && { key: '/', label: words.filter },
    !reading && { key: 'enter', label: words.read },
  ]
  // The item's own keys come first, since they differ from one item to the next.
  const own = (detail.item?.actions?.() ?? []).flatMap((action) => (action ? action.key : []))
  const isOwn = ({ key }: Hint): boolean => own.includes(key)
  // A request can be decided from any pane, but here its keys would seem to be the item's.
  const actions = actionsFor(view).filter((action) => isOwn(action) || !['a', 'r', '?'].includes(action.key))
  const [zoom, ...others] = selected ? browsing : []
  const rest = actions.filter((action) => !isOwn(action))
  const general = rest.findIndex(({ key }) => key === 'c')
  const offered = [
    leaving,
    ...actions.filter(isOwn),
    zoom ?? false,
    hasHeld && { key: 'h', label: words.held },
    ...rest.slice(0, general),
    ...others,
    ...rest.slice(general),
  ]
  const always = [
    { key: '?', label: words.help },
    { key: 'q', label: words.quit },
  ]
  return hintRow(
    offered.filter((hint) => hint !== false),
    always,
    width,
  )
}
