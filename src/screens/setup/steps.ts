import { setUp } from '../../core/api/contacts.ts'
import { parseRelays } from '../../core/api/delivery.ts'
import { getSetting, type Language, onlyAsks, setSetting } from '../../core/api/home.ts'
import { AGENTS, install, readInstallation } from '../../core/api/install.ts'
import { answerImportOffer, offerImport } from '../../core/api/moving.ts'
import { isResponderPaused, saveEngineSettings, setResponderPaused } from '../../core/api/responder.ts'
import { DEFAULT_SCOPE, listScopes, readScope } from '../../core/api/scopes.ts'
import { language, setLanguage } from '../../i18n/catalogue.ts'
import { AGENT_TITLES, installLines, installWords } from '../../i18n/install.ts'
import { importOfferLines, movingWords } from '../../i18n/moving.ts'
import { dialogWords } from '../../i18n/screens/dialogs.ts'
import { LANGUAGE_NAMES, setupWords } from '../../i18n/screens/setup.ts'
import { sharingWords } from '../../i18n/screens/sharing.ts'
import { Cancelled, orBack, problemOf } from '../dialogs/dialogs.ts'
import { claimHere } from '../flows/claim.ts'
import { connectTo } from '../flows/connecting.ts'
import { chooseEngine, ensureLogin } from '../flows/engine.ts'
import { shareFolder, sharePersonalFolder, surveyScope } from '../flows/folders.ts'
import { showLink } from '../flows/link.ts'
import { offerOwnRelays } from '../flows/teams.ts'
import { scopeLines } from '../panes/lines.ts'
import type { Context } from '../stage.ts'
import { spaced } from '../ui/paragraphs.ts'
import { dim } from '../ui/text.ts'

type Role = 'both' | 'ask' | 'answer'

export interface GuideOptions {
  readonly name?: string
  readonly relays?: string
  readonly profile?: string
}

export interface Guide extends Context {
  readonly options: GuideOptions
  /** There was no identity when setup began. */
  readonly fresh: boolean
  role: Role
}

/** A step that had nothing to ask is `skipped`, so that going back passes over it. */
type SetupStep = (guide: Guide) => Promise<'skipped' | 'demo' | undefined>

const yesOrNo = (no = setupWords().no) => [
  { value: true, label: setupWords().yes },
  { value: false, label: no },
]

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

const moving: SetupStep = async ({ home, dialogs }) => {
  // A file of theirs that cannot be read is said so, and holds nothing up.
  const offer = await offerImport(home).catch(async (error) =>
    dialogs.show({ title: setupWords().title, body: await problemOf(error) }, setupWords().next),
  )
  if (!offer) return 'skipped'
  const page = { title: movingWords().question, body: importOfferLines(offer) }
  await answerImportOffer(home, offer, await dialogs.choose(page, yesOrNo(setupWords().never), false))
}

const name: SetupStep = async ({ home, dialogs, options }) => {
  const words = setupWords()
  const initial = options.name ?? (home.hasIdentity ? String(await getSetting(home, 'name')) : '')
  const relays = options.relays === undefined ? undefined : parseRelays(options.relays)
  await dialogs.type({ title: words.name, body: [words.nameWhy], initial }, (name) => setUp(home, { name, relays }))
  // Before any folder is chosen, so that the profile is in the vault by then.
  if (options.profile) await saveEngineSettings(home, { profile: options.profile })
}

const relays: SetupStep = async (guide) => ((await offerOwnRelays(guide)) ? undefined : 'skipped')

const role: SetupStep = async (guide) => {
  const { home, dialogs, fresh } = guide
  const words = setupWords()
  const [scopes, paused, elsewhere] = await Promise.all([listScopes(home), isResponderPaused(home), onlyAsks(home)])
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

const folders: SetupStep = async (guide) => {
  const { home, dialogs } = guide
  const words = sharingWords()
  const name = DEFAULT_SCOPE
  for (;;) {
    const current = await readScope(home, name)
    const body = current && spaced(scopeLines(current), await surveyScope(guide, current))
    const replacing = { name, replace: true }
    const share = await dialogs.choose({ title: words.what, body }, [
      Boolean(current) && { value: null, label: setupWords().keep },
      { value: () => shareFolder(guide, { name }), label: current ? setupWords().oneMore : words.oneFolder },
      Boolean(current) && { value: () => shareFolder(guide, replacing), label: setupWords().another },
      { value: () => sharePersonalFolder(guide, replacing), label: words.personal },
      !current && { value: null, label: setupWords().nothingYet },
    ])
    if (!share) return
    await orBack(share())
  }
}

const engine: SetupStep = async (guide) => {
  await chooseEngine(guide)
}

const login: SetupStep = async (guide) => ((await ensureLogin(guide)) ? undefined : 'skipped')

/** An agent whose settings cannot be changed is said so, and holds nothing up. */
const register: SetupStep = async ({ home, dialogs, fresh }) => {
  const words = setupWords()
  let outcome: 'skipped' | undefined = 'skipped'
  for (const agent of AGENTS) {
    const title = words.register(AGENT_TITLES[agent])
    try {
      const { present, installed, parts, allowed } = readInstallation(home, agent)
      if (!present || installed) continue
      outcome = undefined
      const body = [
        words.registerWhy(AGENT_TITLES[agent]),
        '',
        dim(words.changes),
        ...parts.map(({ path }) => dim(`  ${path}`)),
      ]
      if (!(await dialogs.choose({ title, body }, yesOrNo(), fresh))) continue
      const offer = { title: words.allow, body: [installWords().allowOffer] }
      const allow = allowed === false && (await dialogs.choose(offer, yesOrNo(), false))
      await dialogs.show({ title, body: installLines(install(home, agent, { allow })) }, words.next)
    } catch (error) {
      if (error instanceof Cancelled) throw error
      await dialogs.show({ title, body: await problemOf(error) }, words.next)
    }
  }
  return outcome
}

const contact: SetupStep = async (guide) => {
  const done = await connectTo(guide, [setupWords().theirLink])
  if (done) await guide.dialogs.show({ title: dialogWords().connect.title, body: [done] }, setupWords().next)
}

const myLink: SetupStep = (guide) => showLink(guide, setupWords().finish)

const unless =
  (role: Role, step: SetupStep): SetupStep =>
  async (guide) =>
    guide.role === role ? 'skipped' : step(guide)

export const STEPS: readonly SetupStep[] = [
  welcome,
  moving,
  name,
  relays,
  role,
  ...[meaning, folders, engine, login].map((step) => unless('ask', step)),
  register,
  contact,
  unless('ask', myLink),
]
