// Keeps the view in step with the store and the keys.
import pLimit from 'p-limit'
import type { Home } from '../../core/api/home.ts'
import { SECOND } from '../../core/time.ts'
import { dashboardWords } from '../../i18n/screens/dashboard.ts'
import { ticketWords } from '../../i18n/tickets.ts'
import { orBack, problemOf } from '../dialogs/dialogs.ts'
import { channelsPane } from '../panes/channels.ts'
import { contactsPane } from '../panes/contacts.ts'
import type { KeyAction, Pane } from '../panes/pane.ts'
import { requestsPane } from '../panes/requests.ts'
import { responderPane } from '../panes/responder.ts'
import { ticketsPane } from '../panes/tickets.ts'
import type { Screen, Stage } from '../stage.ts'
import type { Drawn } from '../ui/draw.tsx'
import { movement, nudge } from '../ui/keys.ts'
import { bad, type Cell, dim, good, warn } from '../ui/text.ts'
import { actionsFor } from './actions.ts'
import { DetailPane } from './detail.ts'
import { PANE_NAMES, type PaneName } from './layout.ts'
import { List } from './list.ts'
import { drawDashboard } from './scene.ts'
import { type Snapshot, undecided } from './snapshot.ts'
import type { DashboardOptions, View } from './view.ts'

const PANES: Record<PaneName, Pane> = {
  contacts: contactsPane,
  requests: requestsPane,
  tickets: ticketsPane,
  responder: responderPane,
  channels: channelsPane,
}
const NOTICE_TIME = 8 * SECOND
/** Moves that come closer together than this are a key held down, and the details that they pass are never drawn. */
const REPEAT = 50
/** They only change what is shown, so they may come several in one write. */
const HARMLESS = /^([1-5JKz/]|(shift\+)?tab|enter|esc|left|right)$/

export class Controller implements Screen {
  readonly #view: View
  readonly #inTurn = pLimit(1)
  #noticeTimer?: NodeJS.Timeout
  #detailTimer?: NodeJS.Timeout
  #movedAt = -Infinity
  #closed = false

  constructor(
    private readonly stage: Stage,
    private readonly home: Home,
    snapshot: Snapshot,
    options: DashboardOptions,
    private readonly quit: () => void,
  ) {
    const lists = Object.fromEntries(PANE_NAMES.map((name) => [name, new List(PANES[name])])) as View['lists']
    const focus = undecided(snapshot).length > 0 ? 'requests' : 'tickets'
    this.#view = { ...options, snapshot, lists, focus, detail: new DetailPane(), reading: false, zoomed: false }
  }

  draw(): Drawn {
    return drawDashboard(this.#view, this.stage)
  }

  /** Reads the lists alone, so that the first frame waits for no detail. */
  open(): Promise<void> {
    return this.#turn(() => this.#loadLists(PANE_NAMES))
  }

  refresh(snapshot?: Snapshot): Promise<void> {
    return this.#turn(async () => {
      if (snapshot) Object.assign(this.#view, { snapshot, trouble: undefined })
      await this.#loadLists(PANE_NAMES)
      await this.#loadDetail()
    })
  }

  async press(key: string, doubtful: boolean): Promise<boolean> {
    const findsNext = this.#view.zoomed && /^n$/i.test(key)
    if (doubtful && !movement(key, 1) && !HARMLESS.test(key) && !findsNext) return false
    await this.#turn(() => this.#handle(key))
    return true
  }

  say(notice?: Cell): void {
    clearTimeout(this.#noticeTimer)
    if (notice) this.#noticeTimer = setTimeout(() => this.say(), NOTICE_TIME).unref()
    this.#view.notice = notice
    this.stage.redraw()
  }

  /** The store cannot be read. That is said until it can again. */
  async fail(error: unknown): Promise<void> {
    const lines = await problemOf(error)
    this.#view.trouble = bad(lines.map(({ text }) => text).join(' '))
    this.stage.redraw()
  }

  close(): Promise<void> {
    this.#closed = true
    return this.#turn(() => {})
  }

  /** One change at a time, and then the screen is drawn. */
  #turn(change: () => unknown): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#closed) return
      try {
        await change()
      } catch (error) {
        this.say((await problemOf(error))[0])
      }
      this.stage.redraw()
    })
  }

  async #loadLists(names: readonly PaneName[]): Promise<void> {
    const { lists, snapshot } = this.#view
    const query = { home: this.home, snapshot, reach: this.stage.size.value.rows }
    await Promise.all(names.map((name) => lists[name].load(query)))
  }

  async #loadDetail(): Promise<void> {
    clearTimeout(this.#detailTimer)
    this.#detailTimer = undefined
    const view = this.#view
    const item = view.lists[view.focus].selected
    await view.detail.load(`${view.focus} ${item?.key}`, item, this.stage.size.value.rows)
    if (!item) Object.assign(view, { reading: false, zoomed: false })
    this.#noteSeen()
  }

  #noteSeen(): void {
    const { item, pager, filter } = this.#view.detail
    if (!item?.conversation || (pager.seq === Infinity && !filter)) item?.seen?.().catch(() => {})
  }

  async #handle(key: string): Promise<void> {
    const view = this.#view
    const list = view.lists[view.focus]
    view.notice = undefined
    const listStep = !view.reading && !view.zoomed && movement(key, list.page)
    if (listStep) return this.#move(listStep)
    // Every other key acts on what is shown.
    if (view.detail.item !== list.selected) await this.#loadDetail()

    const pane = paneFor(key, view.focus)
    const step = scrolling(key, view)
    if (pane) await this.#goTo(pane)
    else if (step) {
      list.pin()
      await view.detail.scroll(step)
      this.#noteSeen()
    } else if (view.zoomed && (await this.#inZoom(key))) return
    else if (key === 'z' || key === 'enter' || key === 'right') {
      list.pin()
      view[key === 'z' ? 'zoomed' : 'reading'] = Boolean(list.selected)
    } else if (key === 'esc' && view.detail.filter) await view.detail.setFilter('')
    else if (view.reading && (key === 'esc' || key === 'left')) view.reading = false
    else if (key === 'esc' && list.filter) await this.#filterList('')
    else if (key === 'h' && view.focus === 'tickets') await this.#filterList(ticketWords().states.held)
    else if (key === '/' && view.reading && list.selected?.conversation) {
      this.#askWords(view.detail.filter, (words) => view.detail.setFilter(words))
    } else if (key === '/') this.#askWords(list.filter, (words) => this.#filterList(words))
    else if (key === 'q') void this.stage.dialogs.quit(this.quit)
    else {
      const action = actionsFor(view).find((each) => each.key === key)
      if (action) void this.#act(action)
      else if (/^[a-z]$/i.test(key)) this.say(dim(dashboardWords().noSuchKey(key)))
    }
  }

  /** False for a key that means the same in zoom as elsewhere. */
  async #inZoom(key: string): Promise<boolean> {
    const view = this.#view
    const { detail } = view
    const words = dashboardWords()
    const search = async (text: string): Promise<void> =>
      this.say((await detail.search(text)) ? undefined : warn(words.notFound(text)))
    if (key === '/') this.#askWords('', search)
    else if (key === 'n' || key === 'N') {
      if (!detail.words) this.say(dim(words.searchFirst))
      else if (!(await detail.next(key === 'n' ? 1 : -1))) this.say(warn(words.noMore(detail.words)))
    } else if (key === 'z' || key === 'esc' || key === 'q') {
      view.zoomed = false
      await detail.search('')
    } else return false
    return true
  }

  /** The list is drawn first, and its detail follows. */
  async #move(step: number): Promise<void> {
    const { lists, focus } = this.#view
    const held = performance.now() - this.#movedAt < REPEAT
    this.#movedAt = performance.now()
    lists[focus].move(step)
    if (!lists[focus].hasEnough(this.stage.size.value.rows)) await this.#loadLists([focus])
    clearTimeout(this.#detailTimer)
    this.#detailTimer = setTimeout(() => void this.#turn(() => this.#loadDetail()), held ? REPEAT : 0)
  }

  async #goTo(focus: PaneName): Promise<void> {
    Object.assign(this.#view, { focus, reading: false, zoomed: false })
    await this.#loadDetail()
  }

  async #filterList(filter: string): Promise<void> {
    const view = this.#view
    view.lists[view.focus].search(filter)
    await this.#loadLists([view.focus])
    await this.#goTo(view.focus)
  }

  /** Applies the words as they are typed. Esc applies none. */
  #askWords(initial: string, apply: (words: string) => Promise<void>): void {
    const { dialogs } = this.stage
    let latest = initial
    const onChange = (words: string): void => {
      latest = words
      // What has been typed over while it waited for its turn is skipped.
      void this.#turn(() => words === latest && apply(words))
    }
    void dialogs.run('/', async () => {
      const page = { title: '/', label: '/', size: 'inline', initial, onChange } as const
      if ((await orBack(dialogs.type(page, (words) => words))) === undefined) onChange('')
    })
  }

  async #act({ label, run, asks }: KeyAction): Promise<void> {
    const { stage, home } = this
    const context = { ...stage, home, offline: this.#view.offline }
    const draftsBefore = stage.dialogs.unsent.length
    const done = await stage.dialogs.run(label, async () => run(context, await import('../flows/index.ts')))
    if (stage.dialogs.unsent.length > draftsBefore) this.say(dim(dashboardWords().draftKept))
    if (!done) return
    // Or "Answered" could stand beside a draft that still says "not sent".
    await this.refresh()
    this.say(good(done))
    if (!asks) return
    await this.#turn(() => {
      this.#view.focus = 'tickets'
      return this.#filterList('')
    })
  }
}

function paneFor(key: string, focus: PaneName): PaneName | undefined {
  const turn = key === 'tab' ? 1 : key === 'shift+tab' ? -1 : 0
  return turn ? PANE_NAMES.at((PANE_NAMES.indexOf(focus) + turn) % PANE_NAMES.length) : PANE_NAMES[Number(key) - 1]
}

/** How many rows a key scrolls the detail by. */
function scrolling(key: string, { detail, reading, zoomed }: View): number | undefined {
  const hasKeys = reading || zoomed
  return nudge(key) ?? (hasKeys ? movement(key === ' ' ? 'pageDown' : key, detail.page) : undefined)
}
