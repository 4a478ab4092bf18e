import { keyWords } from '../../i18n/screens/keys.ts'
import type { Item, KeyAction } from '../panes/pane.ts'
import type { View } from './view.ts'

const decisionsOf = (item: Item): KeyAction[] =>
  (item.actions?.() ?? []).filter((action): action is KeyAction => action && 'ar'.includes(action.key))

/** What the keys do now, most particular first. The hint bar shows this same list. */
export function actionsFor({ lists, focus, snapshot, detail }: View): KeyAction[] {
  const words = keyWords().labels
  const requests = focus === 'requests' ? [] : lists.requests.items
  const copies = detail.item?.copies
  const offered: (KeyAction | false)[] = [
    ...(detail.item?.actions?.() ?? []),
    ...(lists[focus].pane.actions?.() ?? []),
    // A request can be decided from any pane, since its dialog says who it is.
    ...(requests.map(decisionsOf).find((actions) => actions.length > 0) ?? []),
    copies
      ? { key: 'C', label: words.copy, run: async (context, flows) => flows.copySomething(context, await copies()) }
      : false,
    { key: 'n', label: words.ask, asks: true, run: (context, flows) => flows.askSomeone(context) },
    { key: 'c', label: words.connect, run: (context, flows) => flows.connectTo(context) },
    { key: 'l', label: words.link, run: (context, flows) => flows.showLink(context) },
    { key: 's', label: words.scopes, run: (context, flows) => flows.manageScopes(context) },
    snapshot.answers && {
      key: 'p',
      label: snapshot.paused ? words.resume : words.pause,
      run: (context, flows) => flows.togglePause(context),
    },
    { key: 'T', label: words.teams, run: (context, flows) => flows.manageTeams(context) },
    { key: 'u', label: words.usage, run: (context, flows) => flows.showUsage(context) },
    { key: 'P', label: words.pair, run: (context, flows) => flows.pair(context) },
    { key: 'd', label: words.doctor, run: (context, flows) => flows.runDoctor(context) },
    { key: 'E', label: words.engine, run: (context, flows) => flows.changeEngine(context) },
    Boolean(detail.item) && {
      key: '|',
      label: words.pager,
      run: (context, flows) => flows.page(context, detail.plainText()),
    },
    { key: '?', label: words.help, run: (context, flows) => flows.showHelp(context) },
  ]
  const actions = offered.filter((action) => action !== false)
  return actions.filter(({ key }, index) => actions.findIndex((action) => action.key === key) === index)
}
