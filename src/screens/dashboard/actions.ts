import { keyWords } from '../../i18n/screens/keys.ts'
import type { Action } from '../panes/pane.ts'
import type { View } from './view.ts'

/** What the keys do now, most particular first. The hint bar shows this same list. */
export function actionsFor({ lists, focus, snapshot, detail }: View): Action[] {
  const words = keyWords().labels
  const requests = focus === 'requests' ? [] : lists.requests.items
  const copies = lists[focus].selected?.copies
  const offered: (Action | false)[] = [
    ...(lists[focus].selected?.actions?.() ?? []),
    ...(lists[focus].pane.actions?.() ?? []),
    // A request can be decided from any pane, since its dialog says who it is.
    ...(requests.map((item) => item.actions?.() ?? []).find((actions) => actions.some(Boolean)) ?? []),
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
