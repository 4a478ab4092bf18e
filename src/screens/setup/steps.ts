import { setUp } from '../../core/api/contacts.ts'
import { parseRelays } from '../../core/api/delivery.ts'
import { getSetting, type Language, onlyAsks, setSetting } from '../../core/api/home.ts'
import { AGENTS, install, readInstallation } from '../../core/api/install.ts'
import { isResponderPaused, saveEngineSettings, setResponderPaused } from '../../core/api/responder.ts'
import { DEFAULT_SCOPE, listScopes, readScope, replaceFolders } from '../../core/scopes/scopes.ts'
import { language, setLanguage } from '../../i18n/catalogue.ts'
import { AGENT_TITLES, installLines } from '../../i18n/install.ts'
import { LANGUAGE_NAMES, setupWords } from '../../i18n/screens/setup.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import { Cancelled, orBack, problemOf } from '../dialogs/dialogs.ts'
import { connectTo } from '../flows/asking.ts'
import { claimHere } from '../flows/claim.ts'
import { chooseEngine, ensureLogin } from '../flows/engine.ts'
import { askFolder, askPersonalFolder } from '../flows/folders.ts'
import { showLink } from '../flows/link.ts'
import { scopeLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { dim } from '../ui/text.ts'

type Role = 'both' | 'ask' | 'answer'

export interface SetupOptions {
  readonly name?: string
  readonly relays?: string
  readonly profile?: string
}

export interface Guide extends Context {
  readonly options: SetupOptions
  /** There was no identity when setup began. */
  readonly fresh: boolean
  role: Role
}

/** A step that had nothing to ask is `skipped`, so that going back passes over it. */
type SetupStep = (guide: Guide) => Promise<'skipped' | 'demo' | undefined>

const welcome: SetupStep = async ({ home, dialogs }) => {
  const words = setupWords()
  const languages = (['en', 'es'] as const).map((value) => ({ value, label: LANGUAGE_NAMES[value] }))
  const options = [...languages, { value: 'demo' as const, label: words.demo }]
  const chosen = await dialogs.choose<Language | 'demo'>(
    { title: words.welcome, body: words.intro },
    options,
    language(),
  )
  if (chosen === 'demo') return chosen
  await setSetting(home, 'language', chosen)
  setLanguage(chosen)
}

const name: SetupStep = async ({ home, dialogs, options }) => {
  const words = setupWords()
  const initial = options.name ?? (home.hasIdentity ? String(await getSetting(home, 'name')) : '')
  const relays = options.relays === undefined ? undefined : parseRelays(options.relays)
  await dialogs.type({ title: words.name, body: [words.nameWhy], initial }, (name) => setUp(home, { name, relays }))
}

const role: SetupStep = async (guide) => {
  const { home, dialogs, fresh } = guide
  const words = setupWords()
  const [scopes, paused, elsewhere] = await Promise.all([
    listScopes(home.store),
    isResponderPaused(home),
    onlyAsks(home),
  ])
  const answers = scopes.length > 0 && !elsewhere && !paused
  const options = (['both', 'ask', 'answer'] as const).map((value) => ({ value, label: words.roles[value] }))
  guide.role = await dialogs.choose(
    { title: words.role, body: [words.roleWhy] },
    options,
    fresh || answers ? guide.role : 'ask',
  )
  if (scopes.length > 0 && !elsewhere) await setResponderPaused(home, guide.role === 'ask')
  if (guide.role !== 'ask') await claimHere(guide)
}

const meaning: SetupStep = async ({ dialogs }) => {
  await dialogs.show({ title: setupWords().sharing, body: sharingWords().meaning }, setupWords().next)
}

const folder: SetupStep = async (guide) => {
  const { home, dialogs } = guide
  const words = sharingWords()
  const current = await readScope(home.store, DEFAULT_SCOPE)
  for (;;) {
    const ask = await dialogs.choose(
      { title: words.what, body: current && scopeLines(current) },
      [
        Boolean(current) && { value: null, label: setupWords().keep },
        { value: askFolder, label: current ? setupWords().another : words.oneFolder },
        { value: askPersonalFolder, label: words.personal },
        !current && { value: null, label: setupWords().nothingYet },
      ],
      current ? null : askFolder,
    )
    if (!ask) return
    const scope = await orBack(ask(guide, DEFAULT_SCOPE))
    if (scope) return void (await home.store.transaction((tx) => replaceFolders(tx, scope)))
  }
}

const engine: SetupStep = async (guide) => {
  await chooseEngine(guide)
  if (guide.options.profile) await saveEngineSettings(guide.home, { profile: guide.options.profile })
}

const login: SetupStep = async (guide) => ((await ensureLogin(guide)) ? undefined : 'skipped')

/** An agent whose settings cannot be changed is said so, and holds nothing up. */
const register: SetupStep = async ({ home, dialogs, fresh }) => {
  const words = setupWords()
  let outcome: 'skipped' | undefined = 'skipped'
  for (const agent of AGENTS) {
    const title = words.register(AGENT_TITLES[agent])
    try {
      const { present, installed, parts } = readInstallation(home, agent)
      if (!present || installed) continue
      outcome = undefined
      const body = [
        words.registerWhy(AGENT_TITLES[agent]),
        '',
        dim(words.changes),
        ...parts.map(({ path }) => dim(`  ${path}`)),
      ]
      const options = [
        { value: true, label: words.yes },
        { value: false, label: words.no },
      ]
      if (!(await dialogs.choose({ title, body }, options, fresh))) continue
      await dialogs.show({ title, body: installLines(install(home, agent)) }, words.next)
    } catch (error) {
      if (error instanceof Cancelled) throw error
      await dialogs.show({ title, body: await problemOf(error) }, words.next)
    }
  }
  return outcome
}

const contact: SetupStep = async (guide) => {
  await connectTo(guide, [setupWords().theirLink])
}

const myLink: SetupStep = (guide) => showLink(guide, setupWords().finish)

const unless =
  (role: Role, step: SetupStep): SetupStep =>
  async (guide) =>
    guide.role === role ? 'skipped' : step(guide)

export const STEPS: readonly SetupStep[] = [
  welcome,
  name,
  role,
  ...[meaning, folder, engine, login].map((step) => unless('ask', step)),
  register,
  unless('answer', contact),
  unless('ask', myLink),
]
